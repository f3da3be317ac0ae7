// Runs the steps with a host and a data folder of their own, so that the user's are never touched.

import { randomInt } from 'node:crypto'
import { mkdirSync, mkdtempSync, realpathSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { homedir, hostname, release, tmpdir, userInfo } from 'node:os'
import { join } from 'node:path'
import { version } from '../../../package.json'
import { abortable } from '../../shared/abortable.ts'
import type { Call } from '../../shared/contract.ts'
import { hasCode, messageOf } from '../../shared/errors.ts'
import type { Diagnosis } from '../../shared/methods/host.ts'
import type { Link } from '../../sockets/link.ts'
import { startAndConnect } from '../../sockets/start-host.ts'
import { HEADLESS_PROGRAM, hostRuntime } from '../installation.ts'
import { anonymous } from './anonymous.ts'
import { git, makeProject } from './project.ts'
import { STEPS, type Scene } from './steps.ts'

const STEP_LIMIT_MS = 120_000

function failure(name: string, error: unknown): Diagnosis {
  const detail = anonymous(messageOf(error), [userInfo().username, hostname()])
  // Spinney works without a keychain, but for secrets.
  return hasCode(error, 'no-keychain')
    ? {
        name,
        state: 'warning',
        detail,
        fix: 'Secrets cannot be stored until `spinney doctor` finds the keychain.',
      }
    : { name, state: 'failed', detail, fix: null }
}

async function prepare(call: Call, path: string): Promise<Scene> {
  makeProject(path)
  await call('settings.update', { warmSpare: false })
  const project = await call('projects.add', { path })
  const projectId = project.id
  await call('setup.trust', { projectId, digest: (await call('setup.show', { projectId })).digest })
  // The branch chooses the ports, and another self-test may be running.
  const create = (): Promise<Scene['worktrees'][0]> =>
    call('creation.create', { projectId, branch: `trial-${randomInt(1e6)}`, agent: 'none' })
  return { call, project, worktrees: [await create(), await create()] }
}

async function tidy(link: Link | undefined, root: string): Promise<void> {
  await link?.call('host.stop', { all: true }).catch(() => {})
  await link?.closed
  // Windows lets go of an ended program's files a moment later.
  await rm(root, { recursive: true, force: true, maxRetries: 10 })
}

/** `tell` hears of each result as it comes. */
export async function selfTest(
  interrupted: AbortSignal,
  tell: (result: Diagnosis) => void,
): Promise<Diagnosis[]> {
  const results: Diagnosis[] = []
  let root: string | undefined
  let link: Link | undefined
  let scene: Scene | undefined

  async function step(name: string, work: () => Promise<string>): Promise<void> {
    const result = await abortable(work(), AbortSignal.timeout(STEP_LIMIT_MS)).then(
      (detail): Diagnosis => ({ name, state: 'ok', detail, fix: null }),
      (error: unknown) => failure(name, error),
    )
    results.push(result)
    tell(result)
  }

  await step('System', async () => {
    const gitVersion = git(homedir(), '--version').replace('git version', 'Git')
    return `Spinney ${version}, ${process.platform} ${/^[\d.]*/.exec(release())?.[0]} ${process.arch}, ${gitVersion}`
  })
  await step('Start', async () => {
    root = realpathSync.native(mkdtempSync(join(tmpdir(), 'spinney-self-test-')))
    // Or the shell would add to the user's history, and bash might cut it short.
    process.env.HISTFILE = join(root, 'history')
    const home = join(root, 'data')
    mkdirSync(home, { mode: 0o700 })
    link = await startAndConnect(hostRuntime(), HEADLESS_PROGRAM, home)
    await (link.call as Call)('settings.update', { worktreeFolder: join(root, 'worktrees') })
    scene = await prepare(link.call as Call, join(root, 'project'))
    return 'A host of its own took up a throwaway repository.'
  })
  // A step that has begun is finished, since it may have something in the keychain.
  for (const [name, run] of Object.entries(STEPS)) {
    const ready = scene
    if (ready && !interrupted.aborted) await step(name, () => run(ready))
  }
  const made = root
  if (made)
    await step('Tidying', () => tidy(link, made).then(() => 'Its host is stopped, and its folder deleted.'))
  return results
}
