// From a checkout to a project that runs: its files, its own data, the setup commands, the migrations. New worktrees,
// retries, restores and scratch checkouts all take this one way, and each step of it can be repeated.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { cancelled, SpinneyError } from '../../../shared/errors.ts'
import { count } from '../../../shared/text.ts'
import { needsIsolating, rewrittenFiles, type Sharing } from '../../checkouts/isolation/index.ts'
import { commandFor, type Setup } from '../../checkouts/setup/index.ts'
import { hasIncludes, type StagedCopy } from '../../checkouts/smart-copy/index.ts'
import { isUntrustedFork } from '../../checkouts/worktrees/index.ts'
import type { HeavyPlace } from '../../platform/heavy/index.ts'
import { abortable, MEND_PROFILE, newId, passOnTrust } from '../../platform/system/index.ts'
import { readIntent, writeIntent } from './intents.ts'
import { protectFiles, recordSetupOutput, reviewProtected } from './protecting.ts'
import type { PreparationJob, StepDeps } from './steps.ts'

const HELD_BACK = 'The fork is not trusted'
const COMMANDS = {
  setup: { terminal: 'Setup', subject: 'The setup' },
  migrate: { terminal: 'Migrations', subject: 'The migrations' },
}
export type CommandStep = keyof typeof COMMANDS

/** A file that gets the worktree's own values comes along whether or not it is listed. */
function withRewrittenFiles({ project, setup }: PreparationJob): Setup {
  const files = rewrittenFiles(setup).filter(
    (path) => existsSync(join(project.path, path)) && !setup.include.some((one) => one.path === path),
  )
  return {
    ...setup,
    patterns: [...setup.patterns, ...files.map((path) => `/${path.replace(/[[\]*?\\]/g, '\\$&')}`)],
  }
}

export async function stageCopy(
  { smartCopy, isolation }: StepDeps,
  job: PreparationJob,
): Promise<StagedCopy | null> {
  const { project, worktree, progress, signal } = job
  const setup = withRewrittenFiles({ ...job, setup: await isolation.setupInTask(worktree, job.setup) })
  if (!hasIncludes(setup) || isUntrustedFork(worktree)) {
    progress.step('copy', 'skipped', hasIncludes(setup) ? HELD_BACK : 'Nothing is listed')
    return null
  }
  progress.step('copy', 'running')
  return smartCopy.stage({
    project,
    setup,
    worktreePath: worktree.path,
    signal,
    onProgress: (now) => progress.step('copy', 'running', now.detail, now.progress),
  })
}

/** Returns the paths that it brought. */
async function placeCopy(
  { store }: StepDeps,
  { worktree, progress, signal }: PreparationJob,
  staged: StagedCopy | null,
): Promise<string[]> {
  if (!staged) return []
  try {
    signal.throwIfAborted()
    const { detail, warnings, lockfilesChanged, placed, sharesSpace } = await staged.place()
    writeIntent(store, worktree.id, { lockfilesChanged })
    progress.warn(...warnings)
    if (sharesSpace) progress.set({ sharesSpace })
    progress.step('copy', 'done', detail)
    return placed
  } catch (error) {
    await staged.discard()
    throw error
  }
}

async function dataStep(
  { isolation }: StepDeps,
  { worktree, setup, progress, signal }: PreparationJob,
  brought: string[],
): Promise<void> {
  if (!needsIsolating(setup) && !worktree.members) return
  progress.step('data', 'running', setup.databases.length > 0 ? 'Copying the database' : '')
  progress.warn(...(await isolation.point(worktree, setup, { makeMissingFiles: false })))
  const { details, warnings } = await isolation.provide(worktree, setup, { signal, brought })
  progress.warn(...warnings)
  progress.step('data', 'done', [...rewrittenFiles(setup), ...details].join(' · '))
}

async function awaitCommands(
  { terminals }: StepDeps,
  { progress, signal }: Pick<PreparationJob, 'progress' | 'signal'>,
  step: CommandStep,
  terminalId: string,
): Promise<void> {
  const exitCode = await abortable(terminals.exited(terminalId), signal).catch(async () => {
    await terminals.end(terminalId)
    throw cancelled()
  })
  if (exitCode !== 0) {
    const output = terminals.find(terminalId)
      ? await terminals.call('text', { id: terminalId, lines: 15 })
      : ''
    throw new SpinneyError(
      'setup-failed',
      `${COMMANDS[step].subject} stopped with exit code ${exitCode}.\n${output.slice(-2000)}`.trim(),
      'The worktree is kept. Mend the cause and retry, or start anyway.',
    )
  }
  progress.set({ terminalId: null })
  progress.step(step, 'done', progress.find(step)?.detail)
  await terminals.forget(terminalId)
}

async function runCommands(deps: StepDeps, job: PreparationJob, step: CommandStep): Promise<void> {
  const { worktree, setup, progress, signal } = job
  const lockfilesChanged = readIntent(deps.store, worktree.id)?.lockfilesChanged ?? true
  const env = {
    ...(await deps.environments.full(worktree, setup)),
    SPINNEY_LOCKFILES_CHANGED: lockfilesChanged ? '1' : '0',
  }
  const need = {
    worktree: job.grantee ?? worktree,
    signal,
    names: setup.secrets,
    purpose: 'The setup commands',
  }
  if (need.names.length > 0) progress.step(step, 'running', 'Waiting for a grant, in the inbox')
  await deps.keyedTerminals.request(need)
  signal.throwIfAborted()
  // The place has the terminal's id, by which the next host knows it again.
  const id = newId()
  async function runIn(place: HeavyPlace): Promise<void> {
    progress.step(step, 'running', count(setup[step].length, 'command'))
    const command = commandFor(setup, 'setup', setup[step], worktree.path, { ...env, ...place.env })
    await deps.keyedTerminals.start(
      { id, worktreeId: worktree.id, kind: 'setup', name: COMMANDS[step].terminal, ...command },
      need,
    )
    progress.set({ terminalId: id })
    await awaitCommands(deps, job, step, id)
  }
  if (job.place) return runIn(job.place)
  const onWait = (why: string): void => progress.step(step, 'running', why)
  await deps.heavy.run({ id, label: COMMANDS[step].terminal, worktree, urgent: true, signal, onWait }, runIn)
}

/** For a step's terminal that outlived the last host. */
export function rejoinCommands(
  deps: StepDeps,
  job: Pick<PreparationJob, 'worktree' | 'progress' | 'signal'>,
  step: CommandStep,
  id: string,
): Promise<void> {
  const { worktree, signal } = job
  const request = { id, label: COMMANDS[step].terminal, worktree, urgent: true, signal, runsAlready: true }
  return deps.heavy.run(request, () => awaitCommands(deps, job, step, id))
}

async function setupStep(deps: StepDeps, job: PreparationJob): Promise<void> {
  if (!job.wasWorkedIn) {
    await runCommands(deps, job, 'setup')
    // A scratch checkout is never restored.
    return job.grantee ? undefined : recordSetupOutput(deps, job)
  }
  await protectFiles(deps, job)
  await runCommands(deps, job, 'setup').finally(() => reviewProtected(deps, job))
}

/** All that follows the setup commands, which may have written dotenv files of their own. */
export async function afterSetup(deps: StepDeps, job: PreparationJob): Promise<Sharing> {
  const { isolation, environments } = deps
  const { worktree, setup, progress, signal } = job
  progress.warn(...(await isolation.point(worktree, setup, { makeMissingFiles: true })))
  await isolation.provide(worktree, setup, { signal, trustRecords: true })
  const sharing = await isolation.review(worktree, setup, await environments.full(worktree, setup))
  progress.set({ notes: [...sharing.leaks, ...sharing.notes] })
  if (setup.migrate.length === 0 || progress.isOver('migrate')) return sharing
  if (sharing.sharesDatabase) {
    progress.warn('The migrations were not run, since this worktree has no database of its own.')
    progress.step('migrate', 'skipped', 'The database is shared')
  } else await runCommands(deps, job, 'migrate')
  return sharing
}

/** Null for an untrusted fork, in which nothing is done. */
export async function prepare(
  deps: StepDeps,
  job: PreparationJob,
  staged: StagedCopy | null,
): Promise<Sharing | null> {
  const { project, worktree, setup, progress } = job
  if (isUntrustedFork(worktree)) {
    for (const { name, state } of progress.steps)
      if (state === 'waiting') progress.step(name, 'skipped', HELD_BACK)
    return null
  }
  const brought = await placeCopy(deps, job, staged)
  progress.warn(
    ...(await passOnTrust(project.path, worktree.path, await deps.loginEnvironment(worktree.path))),
  )
  if (deps.profile.trouble) progress.warn(`${deps.profile.trouble} ${MEND_PROFILE}`)
  await dataStep(deps, job, brought)
  if (setup.setup.length === 0) progress.step('setup', 'skipped', 'No commands')
  else await setupStep(deps, job)
  return afterSetup(deps, job)
}
