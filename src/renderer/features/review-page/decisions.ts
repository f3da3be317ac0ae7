// What the user can decide about a worktree. Each applies to the files that were shown, or refuses.
import { Check, GitPullRequestArrow, PlaneLanding, Reply, Trash2 } from 'lucide-react'
import { cancelled, SpinneyError } from '../../../shared/errors.ts'
import { isGrave, labelOf } from '../../../shared/evidence.ts'
import { whatForcingDoes } from '../../../shared/findings.ts'
import { isOver } from '../../../shared/kinds.ts'
import type { Dossier } from '../../../shared/methods/evidence.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { call } from '../../host/client.ts'
import { fetchHost } from '../../host/queries.ts'
import { ask } from '../../ui/dialog.tsx'
import { toast } from '../../ui/toast.ts'
import { deleteWorktree } from '../cleanup/index.ts'
import type { Command } from '../commands/index.ts'
import { openPullRequestDialog, useForge } from '../forge/index.ts'
import { askToCommit, queueLanding, useLanding } from '../landing/index.ts'
import { useTaskSummary } from '../worktrees/index.ts'
import { openSendBack } from './send-back-dialog.tsx'

export interface Decision extends Command {
  key: string
  /** Fails with `cancelled` if the user backs out. */
  run: () => Promise<unknown>
}

function markReviewed({ worktreeId, tree }: Dossier): Promise<void> {
  return call('evidence.markReviewed', { worktreeId, reviewed: true, shown: tree })
}

async function land({ id, projectId, base }: Worktree, { flags, checks, tree }: Dossier): Promise<void> {
  const hasFailed = checks?.current && checks.result === 'failed'
  const doubts = [
    ...(hasFailed ? [checks.summary] : []),
    ...flags.filter(isGrave).map((flag) => `${labelOf(flag)}. ${flag.detail}`),
  ]
  if (
    doubts.length > 0 &&
    !(await ask(`Land it on ${base} anyway?`, doubts.join('\n'), { 'Land anyway': 'danger' }))
  )
    throw cancelled()
  await queueLanding(projectId, [id], { tree })
}

async function openPullRequest(worktree: Worktree, dossier: Dossier): Promise<void> {
  const { id: worktreeId, projectId, title } = worktree
  // A pull request would leave uncommitted work out, and that is part of what was reviewed.
  const writable = worktree.members?.filter(({ readOnly, state }) => !readOnly && state !== 'missing') ?? [
    { worktreeId, projectId },
  ]
  async function isAny(
    holds: (member: { worktreeId: string; projectId: string }) => Promise<boolean>,
  ): Promise<boolean> {
    return (await Promise.all(writable.map(holds))).includes(true)
  }
  const isDirty = (): Promise<boolean> =>
    isAny(
      async (each) =>
        (await fetchHost('review.uncommitted', { worktreeId: each.worktreeId })).files.length > 0,
    )
  const isOpen = (): Promise<boolean> =>
    isAny(
      async (each) =>
        (await fetchHost('forge.status', { projectId: each.projectId })).pullRequests[each.worktreeId]
          ?.state === 'open',
    )
  if (await isDirty()) {
    const shown = await askToCommit(projectId, [worktreeId], 'Commit and go on')
    await (worktree.members
      ? call('members.commit', { worktreeId, message: title, shown })
      : call('review.commit', { worktreeId, message: title, shown: shown[worktreeId] }))
  }
  if (await isDirty())
    throw new SpinneyError(
      'uncommitted-changes',
      'Only what was staged is committed.',
      'Commit the rest, or discard it.',
    )
  if (await isOpen()) await call('forge.open', { worktreeId })
  else await openPullRequestDialog(worktree)
  if (!(await isOpen())) throw cancelled()
  await markReviewed(dossier)
}

async function putAside(worktree: Worktree, dossier: Dossier): Promise<void> {
  await markReviewed(dossier)
  toast(`Marked “${worktree.title}” as reviewed`, 'It comes back when its agent has worked again.', {
    label: 'Undo',
    run: () => call('evidence.markReviewed', { worktreeId: worktree.id, reviewed: false }),
  })
}

async function discard(worktree: Worktree): Promise<void> {
  const findings = await call('contents.unsaved', { worktreeId: worktree.id })
  // What the trash cannot keep is refused, with its own explanation.
  if (findings.length === 0 || findings.some(({ savable }) => !savable)) return deleteWorktree(worktree)
  const body = [...findings.map(({ text }) => `• ${text}`), '', whatForcingDoes(findings)].join('\n')
  if (!(await ask(`Discard “${worktree.title}”?`, body, { Discard: 'danger' }, 'Discard'))) throw cancelled()
  await deleteWorktree(worktree, { force: true })
}

/** The id of the decision that the evidence speaks for. */
export function likeliestOf(dossier: Dossier | undefined): string {
  const hasFailed = dossier?.checks?.current && dossier.checks.result === 'failed'
  return hasFailed || dossier?.flags.some(isGrave) ? 'review.sendBack' : 'review.land'
}

/** The likeliest first. */
export function useDecisions(worktree: Worktree, dossier: Dossier | undefined): Decision[] {
  const forge = useForge(worktree.projectId)
  const landing = useLanding(worktree)
  const summary = useTaskSummary(worktree)
  if (!dossier || worktree.isMain) return []
  const isMerged = summary?.merged && summary.uncommitted === 0
  const hasWork = dossier.changes.files > 0 && !isMerged && (!landing || isOver(landing))
  const hasPull = forge?.pullRequests[worktree.id]?.state === 'open'
  const decisions: (Decision | false | undefined)[] = [
    hasWork && {
      id: 'review.land',
      key: 'l',
      label: 'Land',
      icon: PlaneLanding,
      run: () => land(worktree, dossier),
    },
    hasWork && {
      id: 'review.sendBack',
      key: 'b',
      label: 'Send back',
      icon: Reply,
      run: () => openSendBack(worktree, dossier),
    },
    hasWork &&
      forge?.repository?.signedIn && {
        id: 'review.pullRequest',
        key: 'o',
        label: hasPull ? 'Update pull request' : 'Open pull request',
        icon: GitPullRequestArrow,
        run: () => openPullRequest(worktree, dossier),
      },
    dossier.toReview && {
      id: 'review.done',
      key: 'm',
      label: 'Mark reviewed',
      icon: Check,
      run: () => putAside(worktree, dossier),
    },
    {
      id: 'review.discard',
      key: 'd',
      label: isMerged ? 'Delete worktree' : 'Discard',
      icon: Trash2,
      run: () => discard(worktree),
    },
  ]
  return decisions.filter((decision) => decision !== false && decision !== undefined)
}
