import { GitCommitHorizontal, GitMerge, Trash2 } from 'lucide-react'
import { useState } from 'react'
import { SpinneyError } from '../../../shared/errors.ts'
import type { ChangeSummary } from '../../../shared/methods/review.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Command } from '../../commands/registry.ts'
import { call } from '../../host/client.ts'
import { fetchHost } from '../../host/queries.ts'
import { boardKey, useView } from '../../host/views.ts'
import type { Action } from '../../ui/menu.tsx'
import { toast } from '../../ui/toast.tsx'
import { useWork, type Work } from '../../ui/use-work.ts'
import { deleteWorktree } from '../../cleanup/delete-worktree.tsx'

export interface Finish {
  /** What can be done now, the most likely first. */
  steps: Command[]
  /** Ways out of the failure in `work`. */
  remedies: Action[]
  work: Work
  message: string
  setMessage: (message: string) => void
  /** The message that is used when none is typed. */
  defaultMessage: string
}

/** The way from uncommitted changes to a merged and deleted worktree. */
export function useFinish(worktree: Worktree, summary: ChangeSummary | undefined): Finish {
  const { id: worktreeId, base, isMain, branch } = worktree
  const [message, setMessage] = useView(boardKey(worktreeId, 'message'))
  const [squashing, setSquashing] = useState(false)
  const work = useWork()
  const defaultMessage = isMain ? '' : worktree.title
  const fullMessage = message.trim() || defaultMessage

  // The button stays busy until the new state is known, so that it never offers a finished step again.
  const perform = (job: () => Promise<unknown>): void =>
    work.start(async () => {
      await job()
      setMessage('')
      await fetchHost('review.summary', { worktreeId })
    })
  const commit = (): void =>
    perform(async () => {
      if (!fullMessage)
        throw new SpinneyError('invalid-input', 'The commit has no message.', 'Type one, then commit.')
      await call('review.commit', { worktreeId, message: fullMessage })
    })
  const merge = (squash: boolean, commitFirst: boolean, reconcile = false): void =>
    perform(async () => {
      setSquashing(squash)
      if (reconcile) await call('merge.reconcileBase', { worktreeId })
      const merged = await call('merge.run', {
        worktreeId,
        squash,
        commit: commitFirst,
        message: squash || commitFirst ? fullMessage : undefined,
      })
      toast(`Merged ${merged.branch} into ${merged.base}`)
    })

  function nextSteps({ uncommitted, merged, ahead }: ChangeSummary): Command[] {
    const dirty = uncommitted > 0
    const merges =
      isMain || !branch
        ? []
        : [
            {
              id: 'git.merge',
              label: dirty ? 'Commit and merge' : 'Merge',
              detail: `into ${base}`,
              icon: GitMerge,
              run: () => merge(false, dirty),
            },
            {
              id: 'git.squash',
              label: dirty ? 'Commit and squash' : 'Squash and merge',
              detail: `into ${base}`,
              icon: GitMerge,
              run: () => merge(true, dirty),
            },
          ]
    if (dirty)
      return [{ id: 'git.commit', label: 'Commit', icon: GitCommitHorizontal, run: commit }, ...merges]
    if (merged && !isMain)
      return [
        {
          id: 'git.delete',
          label: 'Delete worktree',
          detail: 'It is merged',
          icon: Trash2,
          run: () => work.start(() => deleteWorktree(worktree)),
        },
      ]
    return ahead > 0 ? merges : []
  }

  const remedies: Record<string, Action[]> = {
    'uncommitted-changes': [{ label: 'Commit and merge', run: () => merge(squashing, true) }],
    'base-diverged': [{ label: `Reconcile ${base} and merge`, run: () => merge(squashing, false, true) }],
  }
  return {
    steps: summary ? nextSteps(summary) : [],
    remedies: remedies[work.failure?.code ?? ''] ?? [],
    work,
    message,
    setMessage,
    defaultMessage,
  }
}
