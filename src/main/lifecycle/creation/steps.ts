// The steps that make a checkout. Each records what it is about to make before it makes it.
import { SpinneyError } from '../../../shared/errors.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import type { NewWorktree, Worktree } from '../../../shared/methods/worktrees.ts'
import type { DatabaseCopies } from '../../checkouts/databases/index.ts'
import type { Environments } from '../../checkouts/environments/index.ts'
import type { Isolation } from '../../checkouts/isolation/index.ts'
import type { Setup } from '../../checkouts/setup/index.ts'
import type { SmartCopy } from '../../checkouts/smart-copy/index.ts'
import { branchOf, isUntrustedFork, type CheckoutGate } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import {
  advanceBranch,
  baseRemotes,
  deleteBranch,
  findBranch,
  HEADS,
  listGitWorktrees,
  mergeBase,
  readBase,
  removeWorktree,
  splitRef,
  unreachable,
  type Base,
  type Fetcher,
  type Git,
} from '../../platform/git/index.ts'
import type { HeavyPlace } from '../../platform/heavy/index.ts'
import { abortable, dropEarlierTrust } from '../../platform/system/index.ts'
import type { KeyedTerminals } from '../../running/secrets/index.ts'
import { ensureUpstream } from '../../shipping/branches/index.ts'
import { addEmptyWorktree, checkOutFiles, completeCheckout, withMainChanges } from './checkout.ts'
import { readIntent, writeIntent } from './intents.ts'
import type { Survey } from './plan.ts'
import type { Progress } from './progress.ts'

export type StepDeps = Foundations & {
  fetcher: Fetcher
  gate: CheckoutGate
  smartCopy: SmartCopy
  environments: Environments
  isolation: Isolation
  copies: DatabaseCopies
  keyedTerminals: KeyedTerminals
}

export interface PreparationJob {
  project: Project
  worktree: Worktree
  /** Loaded and approved once, so that exactly that text runs. */
  setup: Setup
  /** Whose grants the setup's secrets go by, if not this worktree's own. */
  grantee?: Worktree
  /** A scratch checkout is prepared in the place of the job that it is for. */
  place?: HeavyPlace
  /** The worktree may hold someone's edits. */
  wasWorkedIn?: boolean
  progress: Progress
  signal: AbortSignal
}

export async function fetchStep(
  { fetcher }: StepDeps,
  { project, worktree, progress, signal }: PreparationJob,
  { refs, remotes, base }: Survey,
): Promise<void> {
  if (remotes.length === 0) return progress.step('fetch', 'skipped', 'No remote')
  const tracked = splitRef(refs.find(({ name }) => name === HEADS + base)?.upstream ?? '').remote
  const wanted = baseRemotes(remotes, tracked)
  progress.step('fetch', 'running', wanted.join(', '))
  const failures: string[] = []
  for (const remote of wanted) {
    const failure = await abortable(fetcher.fetch(project, remote, [base, branchOf(worktree)]), signal)
    if (failure !== null) failures.push(unreachable(remote, failure, base))
  }
  progress.warn(...failures)
  progress.step(
    'fetch',
    'done',
    failures.length > 0 ? 'Unreachable; using what was last fetched' : wanted.join(', '),
  )
}

/** One that is merely behind its remote catches up. */
async function takeExisting(
  git: Git,
  { project: { commonDir }, worktree, progress }: PreparationJob,
  local: string,
  remote: Base['remote'],
): Promise<string> {
  const branch = branchOf(worktree)
  if (!remote || worktree.source?.kind === 'pull') {
    progress.step('branch', 'done', `${branch}, which existed`)
    return local
  }
  const shared = await mergeBase(git, commonDir, local, remote.commit)
  const isBehind = shared === local && local !== remote.commit
  if (isBehind)
    await git.write(commonDir, () => advanceBranch(git, commonDir, branch, local, remote.commit, null))
  else if (shared !== remote.commit)
    progress.warn(
      `${branch} and ${remote.name}/${branch} each have commits that the other lacks. Take those in with \`spinney update <wt> --remote\`.`,
    )
  await ensureUpstream(git, commonDir, branch, remote.name, branch)
  progress.step(
    'branch',
    'done',
    `${branch}, ${isBehind ? `caught up with ${remote.name}` : 'which existed'}`,
  )
  return isBehind ? remote.commit : local
}

/** Makes the branch if it is not there, and returns its commit. */
export async function branchStep(
  { git, store }: StepDeps,
  job: PreparationJob,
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
  if (found.local) return takeExisting(git, job, found.local, found.remote)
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
  if (remote) await ensureUpstream(git, project.commonDir, branch, remote.name, branch)
  progress.step(
    'branch',
    'done',
    `${branch} from ${remote ? `${remote.name}/${branch}` : worktree.source?.kind === 'pull' ? `#${worktree.source.number}` : (request.base ?? base.name)}`,
  )
  return commit
}

export async function checkoutStep(
  { git, gate, store, loginEnvironment }: StepDeps,
  job: PreparationJob,
  commit: string,
  { carryChanges, onFiles }: { carryChanges: boolean; onFiles?: () => Promise<void> },
): Promise<void> {
  const { project, worktree, progress, signal } = job
  progress.step('checkout', 'running')
  const tree = carryChanges ? await withMainChanges(git, project, commit) : null
  await git.write(project.commonDir, async () => {
    signal.throwIfAborted()
    writeIntent(store, worktree.id, { madeFolder: true, checksOut: commit, carried: carryChanges })
    await addEmptyWorktree(git, project, worktree.path, branchOf(worktree))
  })
  await gate.fill(worktree.id, async (held) => {
    await checkOutFiles(held.git, { project, worktree, commit, tree, signal })
    if (onFiles) await abortable(onFiles(), signal)
    writeIntent(store, worktree.id, { incomplete: true })
    await dropEarlierTrust(worktree.path, await loginEnvironment())
    if (!isUntrustedFork(worktree))
      progress.warn(...(await completeCheckout(held.git, project, commit, signal)))
  })
  writeIntent(store, worktree.id, { incomplete: false })
  progress.step('checkout', 'done', carryChanges ? 'With the main checkout’s changes' : '')
}

/** Takes back what this attempt made, and nothing else. */
export async function rollBack(
  { git, store, copies }: StepDeps,
  project: Project,
  worktree: Worktree,
): Promise<void> {
  const intent = readIntent(store, worktree.id)
  if (!intent || project.missing) return
  if (intent.madeFolder) await removeWorktree(git, project.commonDir, worktree.path, 'disposable')
  await git.write(project.commonDir, async () => {
    const checkouts = await listGitWorktrees(git, project.commonDir)
    const usedElsewhere = checkouts.some(
      ({ branch, path }) => branch === worktree.branch && path !== worktree.path,
    )
    if (intent.madeBranchAt && !usedElsewhere)
      if (await deleteBranch(git, project.commonDir, branchOf(worktree), intent.madeBranchAt))
        await git.run(
          project.commonDir,
          ['config', '--local', '--remove-section', `branch.${worktree.branch}`],
          { expect: 'any' },
        )
  })
  copies.release(worktree.id)
  await copies.dropDue()
}
