import {
  ArrowDownToLine,
  ArrowUpFromLine,
  Bot,
  GitCommitHorizontal,
  GitPullRequestArrow,
  PlaneLanding,
  Trash2,
} from 'lucide-react'
import { hasCode } from '../../../shared/errors.ts'
import { isReadOnly, memberName } from '../../../shared/members.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { count, listSome } from '../../../shared/text.ts'
import { describeCommit } from '../../../shared/uncommitted.ts'
import { call } from '../../host/client.ts'
import { fetchHost } from '../../host/queries.ts'
import { boardKey, useView } from '../../host/views.ts'
import { toast } from '../../ui/toast.ts'
import { useWork } from '../../ui/use-work.ts'
import { deleteWorktree } from '../cleanup/index.ts'
import type { Command } from '../commands/index.ts'
import { useTaskClashes } from '../conflicts/index.ts'
import { openPullRequestDialog, useForgesOf } from '../forge/index.ts'
import { queueLanding, sendBack, useLanding } from '../landing/index.ts'
import { showMember } from '../navigation/index.ts'
import { hasFiles, useMembers, useOfEach } from '../worktrees/index.ts'
import { taskSteps, type TaskStep } from './task-steps.ts'
import { forWindow, type Finish } from './use-finish.ts'

export interface TaskFinish extends Pick<
  Finish,
  'steps' | 'work' | 'message' | 'setMessage' | 'defaultMessage'
> {
  /** What a commit would take, such as "2 files in api, 1 file in web". */
  toCommit: string
}

/** The steps that a task with several repositories takes as one. */
export function useTaskFinish(worktree: Worktree): TaskFinish {
  const { id: worktreeId, projectId, title } = worktree
  const members = useMembers(worktree).filter((member) => hasFiles(member) && !isReadOnly(member))
  const summaries = useOfEach(members, 'review.summary')
  const branches = useOfEach(members, 'review.branch')
  const uncommitted = useOfEach(members, 'review.uncommitted')
  const forges = useForgesOf(members)
  const landing = useLanding(worktree)
  const [message, setMessage] = useView(boardKey(worktreeId, 'message'))
  const work = useWork()
  const clashesWithBase = useTaskClashes(worktree).some(({ clash }) => clash.bId === null)

  const dirty = uncommitted.flatMap(({ member, data }) => (data?.files.length ? [{ member, ...data }] : []))
  const shown = Object.fromEntries(dirty.map(({ member, digest }) => [member.id, digest]))
  const situations = members.flatMap(({ id }, index) => {
    const [summary, branch, forge] = [summaries[index]?.data, branches[index]?.data, forges[index]]
    const files = uncommitted[index]?.data?.files
    if (!summary || !branch || !forge || !files) return []
    const hosting = { pull: forge.pullRequests[id] ?? null, signedIn: forge.repository?.signedIn ?? false }
    return [{ summary: { ...summary, uncommitted: files.length }, branch, ...hosting }]
  })

  // The button stays busy until the new state is known, so that it never offers a finished step again.
  function perform(job: () => Promise<unknown>): void {
    if (work.busy) return toast('A Git step is still running', 'Choose this one again when it has finished.')
    const reread = (): Promise<unknown> =>
      Promise.allSettled(
        members.flatMap(({ id, projectId: project }) => [
          ...(['review.summary', 'review.branch', 'review.uncommitted'] as const).map((method) =>
            fetchHost(method, { worktreeId: id }),
          ),
          fetchHost('forge.status', { projectId: project }),
        ]),
      )
    work.start(() => job().finally(reread))
  }

  async function commit(): Promise<void> {
    await call('members.commit', { worktreeId, message: message.trim() || title, shown })
    setMessage('')
  }

  async function land(squash: boolean): Promise<void> {
    await queueLanding(projectId, [worktreeId], {
      squash,
      message: (dirty.length > 0 && message.trim()) || undefined,
    })
    setMessage('')
  }

  /** The card itself shows an update that has paused. */
  async function showPaused(error: unknown): Promise<undefined> {
    for (const { id } of hasCode(error, 'merge-conflict') ? members : [])
      if (await fetchHost('review.paused', { worktreeId: id })) return void showMember(worktreeId, id)
    throw error
  }

  async function update(): Promise<void> {
    const result = await call('merge.update', { worktreeId }).catch(showPaused)
    if (!result) return
    const { members: updated = [], warnings } = result
    const took = updated
      .filter(({ commits }) => commits > 0)
      .map(({ name, commits }) => `${count(commits, 'commit')} in ${name}`)
    toast(took.length > 0 ? `Took in ${listSome(took)}` : 'All are up to date', warnings.join(' '))
  }

  const names = listSome(members.map(memberName))
  const actions: Record<TaskStep, Omit<Command, 'id'>> = {
    commit: { label: 'Commit', icon: GitCommitHorizontal, run: () => perform(commit) },
    land: {
      label: 'Land',
      detail: `Test ${names} together, then merge`,
      icon: PlaneLanding,
      run: () => perform(() => land(false)),
    },
    landSquashed: { label: 'Squash and land', icon: PlaneLanding, run: () => perform(() => land(true)) },
    openPullRequests: {
      label: 'Open pull requests',
      icon: GitPullRequestArrow,
      run: () => perform(() => openPullRequestDialog(worktree)),
    },
    push: {
      label: 'Push',
      icon: ArrowUpFromLine,
      run: () => perform(() => call('merge.push', { worktreeId })),
    },
    update: { label: 'Update from the bases', icon: ArrowDownToLine, run: () => perform(update) },
    sendBack: { label: 'Send failure to agent', icon: Bot, run: () => sendBack(worktreeId) },
    delete: {
      label: 'Delete worktrees',
      detail: 'They are merged',
      icon: Trash2,
      run: () => work.start(() => deleteWorktree(worktree)),
    },
  }
  const isKnown = members.length > 0 && situations.length === members.length
  return {
    steps: (isKnown ? taskSteps(situations, landing, clashesWithBase) : []).map((name) => ({
      id: `git.${name}`,
      ...actions[name],
    })),
    work: { ...work, failure: work.failure && forWindow(work.failure) },
    toCommit: dirty
      .map(({ member, files }) => `${describeCommit(files)} in ${memberName(member)}`)
      .join(', '),
    message,
    setMessage,
    defaultMessage: title,
  }
}
