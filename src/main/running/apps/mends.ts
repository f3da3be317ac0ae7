// The ways out for an app that does not take its port. Nothing is changed here: the user picks one.
import type { AppStatus, Mend } from '../../../shared/methods/apps.ts'
import { SetupDraft, type App } from '../../../shared/methods/setup.ts'
import { launchesOf, Repository, serverFor, withArguments } from '../../checkouts/proposal/index.ts'
import type { Setup } from '../../checkouts/setup/index.ts'
import type { Foundations } from '../../platform/foundations.ts'

interface Case {
  checkout: string
  setup: Setup
  status: AppStatus
  isNode: boolean
}

type Deps = Pick<Foundations, 'git'>

/** Its steps with the option that its server takes a port by; null if that is not known, or is there already. */
async function withPortOption(
  { git }: Deps,
  { checkout, setup }: Case,
  { steps }: App,
): Promise<string[] | null> {
  const last = steps.at(-1) ?? ''
  if (/\$(\{|env:)?\w*PORT/.test(last)) return null
  const [, open = '', command = last, close = ''] = /^(\()(.*)(\))$/.exec(last) ?? []
  const scope = {
    repository: await Repository.open(git, checkout, {}),
    runner: 'npm',
    members: new Map<string, string>(),
  }
  const moves = steps.slice(0, -1).filter((step) => /^cd \S+$/.test(step))
  const [launch, second] = await launchesOf(scope, setup.cwd || '.', [...moves, command].join(' && '))
  const args = launch && !second && serverFor(launch.program)?.portArguments
  return args ? steps.with(-1, open + withArguments({ ...launch, command }, args) + close) : null
}

export async function mendsFor(deps: Deps, found: Case): Promise<Mend[]> {
  const { setup, status, isNode } = found
  const { name, trouble } = status
  const app = setup.run.find((one) => one.name === name)
  if (!trouble || trouble.kind === 'outdated' || !app) return []
  const draft = SetupDraft.parse(setup)
  const changed = (changes: Partial<App>): SetupDraft => ({
    ...draft,
    run: draft.run.map((one) => (one.name === name ? { ...one, ...changes } : one)),
  })
  const mends: Mend[] = []
  const steps = await withPortOption(deps, found, app)
  const taken = trouble.port === status.port ? null : trouble.port
  if (steps)
    mends.push({
      kind: 'pass-port',
      detail: `Start it with \`${steps.at(-1)}\`.`,
      draft: changed({ steps, ...(taken && { usualPort: taken }) }),
    })
  else if (taken && isNode && app.usualPort !== taken)
    mends.push({
      kind: 'pass-port',
      detail: `Give it its own port whenever it asks for ${taken}. The code stays as it is.`,
      draft: changed({ usualPort: taken }),
    })
  mends.push({
    kind: 'ask-agent',
    detail: 'Have the agent make the code read the `PORT` variable.',
    message: `${trouble.text} Several worktrees run this project at once, so each needs its own port. Make the code of ${name} read the PORT variable, with today’s port as the fallback. Then restart it with Spinney’s tools, and see that it listens on ${status.port}.`,
  })
  if (taken)
    mends.push({
      kind: 'one-at-a-time',
      detail: `Keep it on ${taken}, and run this project’s apps in one worktree at a time.`,
      draft: { ...changed({ port: taken }), oneAtATime: true },
    })
  return mends
}
