import {
  ArrowDownToLine,
  ArrowUpFromLine,
  Bot,
  CircleCheck,
  GitCommitHorizontal,
  GitMerge,
  GitPullRequestArrow,
  PlaneLanding,
  Play,
  Trash2,
  X,
} from 'lucide-react'
import { useState } from 'react'
import { cancelled, hasCode, SpinneyError } from '../../../shared/errors.ts'
import type { Failure } from '../../../shared/failure.ts'
import type { MergeMethod } from '../../../shared/methods/forge.ts'
import type { CaughtUp } from '../../../shared/methods/merge.ts'
import type { Paused } from '../../../shared/methods/paused.ts'
import type { ChangedFile } from '../../../shared/methods/review.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { count, firstLine } from '../../../shared/text.ts'
import { describeCommit, leavesSomeOut } from '../../../shared/uncommitted.ts'
import { call } from '../../host/client.ts'
import { fetchHost, useHost } from '../../host/queries.ts'
import { boardKey, useView } from '../../host/views.ts'
import { ask } from '../../ui/dialog.tsx'
import type { Action } from '../../ui/menu.tsx'
import { toast } from '../../ui/toast.ts'
import { useWork, type Work } from '../../ui/use-work.ts'
import { sendToAgent } from '../agents/index.ts'
import { deleteWorktree } from '../cleanup/index.ts'
import type { Command } from '../commands/index.ts'
import { useClashes } from '../conflicts/index.ts'
import { openPullRequestDialog, sendFromForge, useForge } from '../forge/index.ts'
import { queueLanding, sendBack, useLanding } from '../landing/index.ts'
import { openPage } from '../navigation/index.ts'
import { useSummary } from '../worktrees/index.ts'
import { openAmendDialog } from './amend-dialog.tsx'
import { mergeOrAsk } from './merging.ts'
import { nextSteps, pausedSteps, type StepName } from './next-steps.ts'
import { setStaged } from './review-actions.ts'

export interface Finish {
  /** What can be done now, the most likely first. */
  steps: Command[]
  /** What is possible at any time. */
  others: Command[]
  /** Ways out of the failure in `work`. */
  remedies: Action[]
  work: Work
  /** Runs a step as `work`. */
  perform: (job: () => Promise<unknown>) => void
  /** What the steps act on, and so what the card must show. */
  uncommitted: ChangedFile[]
  paused: Paused | null
  message: string
  setMessage: (message: string) => void
  /** The message that is used when none is typed. */
  defaultMessage: string
}

type UpdateOptions = { rebase?: boolean; from?: 'remote' }
/** A step that can commit first. */
type Attempt = { update: UpdateOptions } | { method: MergeMethod | undefined; local: boolean }

/** The host words these for the command line, where no list of conflicts is beside them. */
export function forWindow(failure: Failure): Failure {
  if (failure.code === 'uncommitted-changes') return { ...failure, hint: 'Commit or discard them first.' }
  if (failure.code !== 'unresolved-conflicts') return failure
  return {
    ...failure,
    message: firstLine(failure.message, Infinity),
    hint: 'Resolve each one, then try again.',
  }
}

/** The card itself shows an update that has paused. */
function unlessConflict(error: unknown): undefined {
  if (!hasCode(error, 'merge-conflict')) throw error
}

function sendConflicts(worktreeId: string): Promise<void> {
  return sendToAgent(worktreeId, 'the conflicts', () => call('merge.sendConflicts', { worktreeId }))
}

function describeCatchingUp({ prepared, warnings }: CaughtUp): string {
  return [
    ...(prepared ? ['The setup ran again, for its dependencies and migrations.'] : []),
    ...warnings,
  ].join(' ')
}

/** The way from uncommitted changes to a merged and deleted worktree. Its Git steps are for this repository alone. */
export function useFinish(worktree: Worktree): Finish {
  const { id: worktreeId, projectId, base, isMain } = worktree
  const summary = useSummary(worktree)
  const branch = useHost('review.branch', { worktreeId }).data
  const uncommitted = useHost('review.uncommitted', { worktreeId }).data
  const pausedQuery = useHost('review.paused', { worktreeId })
  const paused = pausedQuery.data ?? null
  const operation = paused?.operation ?? summary?.paused
  const forge = useForge(projectId)
  const landing = useLanding(worktree)
  const clashesWithBase = useClashes(worktree).some(({ bId }) => bId === null)
  const setup = useHost('setup.show', { projectId })
  const hasChecks = Boolean(setup.data?.checks.length)
  const [message, setMessage] = useView(boardKey(worktreeId, 'message'))
  /** What failed, to run again once the work is committed. */
  const [retry, setRetry] = useState<Attempt>()
  const work = useWork()
  const defaultMessage = isMain ? '' : worktree.title
  const fullMessage = message.trim() || defaultMessage || undefined
  const files = uncommitted?.files ?? []
  const dirty = files.length > 0
  const shown = { [worktreeId]: uncommitted?.digest ?? 'nothing' }

  // The button stays busy until the new state is known, so that it never offers a finished step again.
  const perform = (job: () => Promise<unknown>): void => {
    // The palette offers steps while the button is busy.
    if (work.busy) return toast('A Git step is still running', 'Choose this one again when it has finished.')
    work.start(() =>
      job().finally(() =>
        Promise.allSettled([
          fetchHost('review.summary', { worktreeId }),
          fetchHost('review.branch', { worktreeId }),
          fetchHost('review.uncommitted', { worktreeId }),
          fetchHost('review.paused', { worktreeId }),
          fetchHost('forge.status', { projectId }),
        ]),
      ),
    )
  }
  const commit = async (): Promise<void> => {
    if (!fullMessage)
      throw new SpinneyError('invalid-input', 'The commit has no message.', 'Type one, then commit.')
    await call('review.commit', { worktreeId, message: fullMessage, shown: shown[worktreeId] })
    setMessage('')
  }
  const merge = (method: MergeMethod | undefined, local: boolean, commit: boolean = dirty): void =>
    perform(async () => {
      setRetry({ method, local })
      const request = { worktreeId, method, local, commit, shown, head: branch?.head }
      const merged = await mergeOrAsk({
        ...request,
        message: local && (commit || method === 'squash') ? fullMessage : undefined,
      })
      setMessage('')
      if (merged.commit) toast(`Merged ${merged.branch} into ${merged.base}`)
    })
  const land = (squash: boolean): void =>
    perform(async () => {
      await queueLanding(projectId, [worktreeId], { squash, message: (dirty && message.trim()) || undefined })
      setMessage('')
    })
  const update = (options: UpdateOptions, commit: boolean = false): void =>
    perform(async () => {
      setRetry({ update: options })
      const request = { worktreeId, commit, shown, message: fullMessage, only: true, ...options }
      const updated = await call('merge.update', request).catch(unlessConflict)
      if (!updated) return
      const { commits, from } = updated
      toast(
        commits > 0 ? `Took in ${count(commits, 'commit')} from ${from}` : `Up to date with ${from}`,
        describeCatchingUp(updated),
      )
    })
  const push = (force: boolean): void =>
    perform(async () => {
      await call('merge.push', { worktreeId, force, only: true })
      if (forge?.pullRequests[worktreeId]) await call('forge.refresh', { projectId }).catch(() => {})
    })
  const abort = async (): Promise<void> => {
    const body = 'The branch goes back to where it was. The files as they are now are kept for 30 days.'
    if (!(await ask(`Abort the ${operation}?`, body, { Abort: 'danger' }))) throw cancelled()
    const { keptIn } = await call('merge.abort', { worktreeId })
    if (keptIn) toast(`Aborted the ${operation}`, `The files as they were are in ${keptIn}.`)
  }

  const signedIn = forge?.repository?.signedIn ?? false
  const into = { detail: `into ${base}`, icon: GitMerge }
  const here = signedIn ? ' locally' : ''
  const actions: Record<StepName, Omit<Command, 'id'>> = {
    commit: { label: 'Commit', icon: GitCommitHorizontal, run: () => perform(commit) },
    push: { label: 'Push', icon: ArrowUpFromLine, run: () => push(false) },
    forcePush: {
      label: 'Force push',
      detail: 'Replaces only this branch’s own commits',
      icon: ArrowUpFromLine,
      run: () => push(true),
    },
    pull: { label: 'Pull', icon: ArrowDownToLine, run: () => update({ from: 'remote' }) },
    update: { label: `Update from ${base}`, icon: ArrowDownToLine, run: () => update({}) },
    continue: {
      label: `Continue the ${operation}`,
      icon: Play,
      run: () =>
        perform(async () => {
          const request = { worktreeId, shown: paused?.digest }
          const caughtUp = await call('merge.continue', request).catch(unlessConflict)
          const text = caughtUp && describeCatchingUp(caughtUp)
          if (text) toast('Updated', text)
        }),
    },
    abort: { label: `Abort the ${operation}`, icon: X, run: () => perform(abort) },
    sendConflicts: { label: 'Send conflicts to agent', icon: Bot, run: () => sendConflicts(worktreeId) },
    sendChecks: { label: 'Send failure to agent', icon: Bot, run: () => sendFromForge(worktreeId, 'checks') },
    sendReviews: {
      label: 'Send reviews to agent…',
      icon: Bot,
      run: () => sendFromForge(worktreeId, 'reviews'),
    },
    openPullRequest: {
      label: 'Open pull request',
      icon: GitPullRequestArrow,
      run: () => perform(() => openPullRequestDialog(worktree)),
    },
    markReady: {
      label: 'Ready for review',
      icon: CircleCheck,
      run: () => perform(() => call('forge.markReady', { worktreeId, only: true })),
    },
    enqueue: { label: 'Add to merge queue', ...into, run: () => merge(undefined, false) },
    mergePullRequest: { label: 'Merge', ...into, run: () => merge('merge', false) },
    squashPullRequest: { label: 'Squash and merge', ...into, run: () => merge('squash', false) },
    rebasePullRequest: { label: 'Rebase and merge', ...into, run: () => merge('rebase', false) },
    merge: { label: (dirty ? 'Commit and merge' : 'Merge') + here, ...into, run: () => merge('merge', true) },
    squash: {
      label: (dirty ? 'Commit and squash' : 'Squash and merge') + here,
      ...into,
      run: () => merge('squash', true),
    },
    land: {
      label: 'Land',
      detail: `Test it on ${base}, then merge`,
      icon: PlaneLanding,
      run: () => land(false),
    },
    landSquashed: {
      label: 'Squash and land',
      icon: PlaneLanding,
      run: () => land(true),
    },
    sendBack: { label: 'Send failure to agent', icon: Bot, run: () => sendBack(worktreeId) },
    delete: {
      label: 'Delete worktree',
      detail: 'It is merged',
      icon: Trash2,
      run: () => work.start(() => deleteWorktree(worktree)),
    },
  }
  const ownBranch = !isMain && worktree.branch !== null && worktree.branch !== base
  const pull = forge?.pullRequests[worktreeId] ?? null
  const isKnown = summary && branch && forge && uncommitted && !setup.isPending && !pausedQuery.isPending
  const usualSteps = isKnown
    ? nextSteps({ summary, branch, dirty, pull, signedIn, ownBranch, landing, hasChecks, clashesWithBase })
    : []
  // Conflicts that cannot be read must still leave a way out.
  const unreadSteps: StepName[] = pausedQuery.error ? ['abort'] : []
  const names = paused ? pausedSteps(paused) : operation ? unreadSteps : usualSteps
  const toCommand = (name: StepName): Command => ({ id: `git.${name}`, ...actions[name] })
  const others = [
    ...(names.includes('update') ? [] : [toCommand('update')]),
    {
      id: 'git.rebase',
      label: `Rebase onto ${base}`,
      icon: ArrowDownToLine,
      run: () => update({ rebase: true }),
    },
    {
      id: 'git.amend',
      label: 'Amend the last commit',
      icon: GitCommitHorizontal,
      run: () => openAmendDialog(worktreeId),
    },
  ]

  const accounts = [{ label: 'Open Accounts', run: () => openPage('settings', 'accounts') }]
  const commitFirst = (attempt: Attempt): Action => {
    const isUpdate = 'update' in attempt
    // Git rebases only a checkout with nothing uncommitted.
    if (isUpdate && attempt.update.rebase && leavesSomeOut(files))
      return { label: 'Stage all', run: () => setStaged(worktreeId, files, true) }
    return {
      label: leavesSomeOut(files) ? `Commit ${describeCommit(files)} and go on` : 'Commit and go on',
      run: () => (isUpdate ? update(attempt.update, true) : merge(attempt.method, attempt.local, true)),
    }
  }
  const remedies: Record<string, Action[]> = {
    'uncommitted-changes': retry && dirty ? [commitFirst(retry)] : [],
    'staged-unseen': [
      {
        label: 'Stage the current version',
        run: () =>
          setStaged(
            worktreeId,
            files.filter(({ staged }) => staged === 'partly'),
            true,
          ).then(work.dismiss),
      },
    ],
    'base-diverged': [
      { label: `Reconcile ${base}`, run: () => perform(() => call('merge.reconcileBase', { worktreeId })) },
    ],
    'merge-conflict': [actions.sendConflicts, actions.update],
    'push-rejected': [actions.pull],
    'force-needed': [actions.forcePush],
    'not-pushed': [actions.push],
    'signed-out': accounts,
    'forge-unauthorized': accounts,
  }
  return {
    steps: names.map(toCommand),
    others: branch?.operation || !worktree.branch ? [] : others,
    remedies: remedies[work.failure?.code ?? ''] ?? [],
    work: { ...work, failure: work.failure && forWindow(work.failure) },
    perform,
    uncommitted: files,
    paused,
    message,
    setMessage,
    defaultMessage,
  }
}
