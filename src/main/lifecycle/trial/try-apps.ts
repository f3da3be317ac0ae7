import { messageOf } from '../../../shared/errors.ts'
import type { AppStatus } from '../../../shared/methods/apps.ts'
import type { App, Trial } from '../../../shared/methods/setup.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { endOf } from '../../../shared/quoting.ts'
import type { Setup } from '../../checkouts/setup/index.ts'
import type { Apps } from '../../running/apps/index.ts'

/** A first start may have to compile the project. */
const START_LIMIT_MS = 65_000
const PAGE_LIMIT_MS = 60_000
const MAX_REDIRECTS = 5

export interface AppDeps {
  apps: Apps
}

interface Job {
  setup: Setup
  grantee: Worktree
  signal: AbortSignal
}

type Finding = { ok: boolean; detail: string }

/** Redirects are followed within the app, never to another server. */
async function follow(
  url: URL,
  signal: AbortSignal,
  left: number = MAX_REDIRECTS,
): Promise<{ status: number; path: string }> {
  const response = await fetch(url, { redirect: 'manual', signal })
  await response.body?.cancel()
  const location = response.status >= 300 && response.status < 400 ? response.headers.get('location') : null
  const next = location === null ? null : URL.parse(location, url.href)
  if (next?.origin !== url.origin || left === 0) return { status: response.status, path: url.pathname }
  return follow(next, signal, left - 1)
}

async function openPage({ url }: AppStatus, signal: AbortSignal): Promise<Finding> {
  // Node does not resolve the names below `localhost` everywhere.
  const address = url.replace(/\/\/[^/:]+\.localhost/, '//localhost')
  try {
    const { status, path } = await follow(
      new URL(address),
      AbortSignal.any([signal, AbortSignal.timeout(PAGE_LIMIT_MS)]),
    )
    const where = path === new URL(address).pathname ? url : `${url} leads to ${path}, which`
    // An API has no page at its root, and a page may ask for a sign-in. 400 is how Django refuses a host name.
    return { ok: status < 500 && status !== 400, detail: `${where} answers ${status}.` }
  } catch (error) {
    signal.throwIfAborted()
    return { ok: false, detail: `${url} gives no answer (${messageOf(error)}).` }
  }
}

async function examine(app: App, status: AppStatus, signal: AbortSignal): Promise<Finding> {
  const { name, state, port, exitCode, trouble } = status
  if (trouble) return { ok: false, detail: trouble.text }
  if (state === 'exited')
    return { ok: Boolean(app.portless) && exitCode === 0, detail: `${name} exited with code ${exitCode}.` }
  if (state === 'running') return { ok: true, detail: `${name} runs.` }
  if (state !== 'listening') return { ok: false, detail: `${name} did not open its port ${port} in time.` }
  return app.page === null ? { ok: true, detail: `${name} listens on ${port}.` } : openPage(status, signal)
}

/** Starts the apps in both checkouts, looks at each while all run, and stops them. */
export async function tryApps(
  { apps }: AppDeps,
  both: Worktree[],
  { setup, grantee, signal }: Job,
): Promise<Trial['steps']> {
  const wanted = setup.run.filter(({ onRequest }) => !onRequest)
  if (wanted.length === 0) return []
  const runsAlone = setup.oneAtATime || wanted.some(({ port }) => port !== null)
  const checkouts = runsAlone ? both.slice(0, 1) : both
  try {
    for (const { id } of checkouts)
      await apps.start(id, undefined, { trial: { setup, grantee, limitMs: START_LIMIT_MS } }, signal)
    const steps: Trial['steps'] = []
    for (const app of wanted) {
      const findings: Finding[] = []
      for (const { id } of checkouts) {
        const status = (await apps.list(id, setup)).find(({ name }) => name === app.name)!
        const { ok, detail } = await examine(app, status, signal)
        const isFirstFailure = !ok && findings.every((finding) => finding.ok)
        findings.push({
          ok,
          detail: isFirstFailure ? `${detail}\n${endOf(await apps.logs(id, app.name, 15))}`.trim() : detail,
        })
      }
      steps.push({
        name: `Run ${app.name} ${runsAlone ? 'in one, as the setup asks' : 'in both'}`,
        ok: findings.every(({ ok }) => ok),
        detail: [...new Set(findings.map(({ detail }) => detail))].join('\n'),
      })
    }
    return steps
  } catch (error) {
    signal.throwIfAborted()
    return [{ name: 'Start the apps', ok: false, detail: messageOf(error) }]
  } finally {
    for (const { id } of checkouts) await apps.stopAll(id, setup)
  }
}
