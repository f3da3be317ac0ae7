// The steps of a preparation. Each records what it is about to make before it makes it.
import { cancelled, SpinneyError } from '../../shared/errors.ts'
import type { Project } from '../../shared/methods/projects.ts'
import type { NewWorktree, Worktree } from '../../shared/methods/worktrees.ts'
import { count } from '../../shared/text.ts'
import { findBranch, readBase } from '../git/base.ts'
import { baseRemotes, unreachable, type Fetcher } from '../git/fetch.ts'
import { deleteBranch, HEADS, splitRef } from '../git/refs.ts'
import { listGitWorktrees } from '../git/worktree-list.ts'
import type { KeyedTerminals } from '../secrets/keyed-terminals.ts'
import { commandFor } from '../setup/commands.ts'
import type { Setup } from '../setup/setup.ts'
import { hasIncludes, type SmartCopy, type StagedCopy } from '../smart-copy/smart-copy.ts'
import { deleteFolder } from '../system/folders.ts'
import type { Foundations } from '../system/foundations.ts'
import { newId } from '../system/ids.ts'
import { abortable } from '../system/queues.ts'
import type { Environments } from '../worktrees/environments.ts'
import { isUntrustedFork } from '../worktrees/forks.ts'
import { branchOf } from '../worktrees/present.ts'
import { addEmptyWorktree, checkOutFiles, completeCheckout, withMainChanges } from './checkout.ts'
import { readIntent, writeIntent } from './intents.ts'
import type { Survey } from './plan.ts'
import type { Progress } from './progress.ts'

export type StepDeps = Foundations & {
  fetcher: Fetcher
  smartCopy: SmartCopy
  environments: Environments
  keyedTerminals: KeyedTerminals
}

const HELD_BACK = 'The fork is not trusted'

export interface Job {
  project: Project
  worktree: Worktree
  /** Loaded and approved once, so that exactly that text runs. */
  setup: Setup
  /** Whose grants the setup's secrets go by, if not this worktree's own. */
  grantee?: Worktree
  progress: Progress
  signal: AbortSignal
}

export async function fetchStep(
  { fetcher }: StepDeps,
  { project, progress, signal }: Job,
  { refs, remotes, base }: Survey,
): Promise<void> {
  if (remotes.length === 0) return progress.step('fetch', 'skipped', 'No remote')
  const tracked = splitRef(refs.find(({ name }) => name === HEADS + base)?.upstream ?? '').remote
  const wanted = baseRemotes(remotes, tracked)
  progress.step('fetch', 'running', wanted.join(', '))
  const failures: string[] = []
  for (const remote of wanted) {
    const failure = await abortable(fetcher.fetch(project.commonDir, remote), signal)
    if (failure !== null) failures.push(unreachable(remote, failure, base))
  }
  progress.warn(...failures)
  progress.step(
    'fetch',
    'done',
    failures.length > 0 ? 'Unreachable; using what was last fetched' : wanted.join(', '),
  )
}

/** Makes the branch if it is not there, and returns its commit. */
export async function branchStep(
  { git, store }: StepDeps,
  job: Job,
  request: NewWorktree,
  startAt: string | null,
): Promise<string> {
  const { project, worktree, progress, signal } = job
  const branch = branchOf(worktree)
  progress.step('branch', 'running')
  const [base, found] = await Promise.all([
    readBase(git, project.commonDir, worktree.base),
    findBranch(git, project.commonDir, branch),
  ])
  if (base.diverged)
    progress.warn(
      `${base.name} and ${base.remote?.name}/${base.name} have diverged. Starting from the local one.`,
    )
  if (found.local) {
    progress.step('branch', 'done', `${branch}, which existed`)
    return found.local
  }
  if (request.existing && !found.remote) {
    throw new SpinneyError(
      'branch-not-found',
      `There is no branch ${branch}, here or on the remote.`,
      'Check the name, or make it a new branch.',
    )
  }
  // A name that Spinney chose never adopts a stranger's branch.
  const remote = request.branch === undefined || worktree.source?.kind === 'pull' ? null : found.remote
  const commit = remote?.commit ?? startAt ?? base.tip
  await git.write(project.commonDir, async () => {
    signal.throwIfAborted()
    writeIntent(store, worktree.id, { madeBranchAt: commit })
    try {
      // From a commit and untracked, so that no push can land on the base.
      await git.run(project.commonDir, [
        'update-ref',
        '--create-reflog',
        '-m',
        'branch: Created by Spinney',
        HEADS + branch,
        commit,
        '',
      ])
    } catch (error) {
      writeIntent(store, worktree.id, { madeBranchAt: null })
      throw error
    }
  })
  progress.step(
    'branch',
    'done',
    `${branch} from ${remote ? `${remote.name}/${branch}` : worktree.source?.kind === 'pull' ? `#${worktree.source.number}` : (request.base ?? base.name)}`,
  )
  return commit
}

export async function checkoutStep(
  { git, store }: StepDeps,
  job: Job,
  commit: string,
  carryChanges: boolean,
): Promise<void> {
  const { project, worktree, progress, signal } = job
  progress.step('checkout', 'running')
  const tree = carryChanges ? await withMainChanges(git, project, commit) : null
  await git.write(project.commonDir, async () => {
    signal.throwIfAborted()
    writeIntent(store, worktree.id, { madeFolder: true })
    await addEmptyWorktree(git, project, worktree.path, branchOf(worktree))
  })
  await checkOutFiles(git, { path: worktree.path, commit, tree, signal })
  if (!isUntrustedFork(worktree))
    progress.warn(...(await completeCheckout(git, project, worktree.path, commit, signal)))
  progress.step('checkout', 'done', carryChanges ? 'With the main checkout’s changes' : '')
}

export async function stageCopy(
  { smartCopy }: StepDeps,
  { project, worktree, setup, progress, signal }: Job,
): Promise<StagedCopy | null> {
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

export async function placeCopy(
  { store }: StepDeps,
  { worktree, progress, signal }: Job,
  staged: StagedCopy | null,
): Promise<void> {
  if (!staged) return
  try {
    signal.throwIfAborted()
    const { detail, warnings, lockfilesChanged } = await staged.place()
    writeIntent(store, worktree.id, { lockfilesChanged })
    progress.warn(...warnings)
    progress.step('copy', 'done', detail)
  } catch (error) {
    await staged.discard()
    throw error
  }
}

/** Waits for the setup's terminal, which may be one that outlived the last host. */
export async function awaitSetup(
  { terminals }: StepDeps,
  { progress, signal }: Pick<Job, 'progress' | 'signal'>,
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
      `The setup stopped with exit code ${exitCode}.\n${output.slice(-2000)}`.trim(),
      'The worktree is kept, and no agent was started. Mend the cause and retry, or start anyway.',
    )
  }
  progress.set({ terminalId: null })
  progress.step('setup', 'done', progress.steps.at(-1)?.detail)
  await terminals.forget(terminalId)
}

export async function setupStep(deps: StepDeps, job: Job): Promise<void> {
  const { worktree, setup, progress, signal } = job
  if (setup.setup.length === 0) return progress.step('setup', 'skipped', 'No commands')
  if (isUntrustedFork(worktree)) return progress.step('setup', 'skipped', HELD_BACK)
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
  if (need.names.length > 0) progress.step('setup', 'running', 'Waiting for a grant, in the inbox')
  await deps.keyedTerminals.request(need)
  signal.throwIfAborted()
  progress.step('setup', 'running', count(setup.setup.length, 'command'))
  const id = newId()
  await deps.keyedTerminals.start(
    {
      id,
      worktreeId: worktree.id,
      kind: 'setup',
      name: 'Setup',
      ...commandFor(setup, 'setup', setup.setup, worktree.path),
      env,
    },
    need,
  )
  progress.set({ terminalId: id })
  await awaitSetup(deps, job, id)
}

/** Takes back what this attempt made, and nothing else. */
export async function rollBack(
  { git, store }: StepDeps,
  project: Project,
  worktree: Worktree,
): Promise<void> {
  const intent = readIntent(store, worktree.id)
  if (!intent || project.missing) return
  await git.write(project.commonDir, async () => {
    const checkouts = await listGitWorktrees(git, project.commonDir)
    if (intent.madeFolder && checkouts.some(({ path }) => path === worktree.path)) {
      await deleteFolder(worktree.path)
      // Twice, because an interrupted `worktree add` leaves its entry locked.
      await git.run(project.commonDir, ['worktree', 'remove', '--force', '--force', '--', worktree.path])
    }
    const usedElsewhere = checkouts.some(
      ({ branch, path }) => branch === worktree.branch && path !== worktree.path,
    )
    if (intent.madeBranchAt && !usedElsewhere)
      await deleteBranch(git, project.commonDir, branchOf(worktree), intent.madeBranchAt)
  })
}
