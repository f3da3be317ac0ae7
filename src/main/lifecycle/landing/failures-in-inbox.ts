import { projectsBeside, type Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import type { Inbox } from '../../running/inbox/index.ts'
import { entriesOf, entriesWith, type QueuedLanding } from './entries.ts'
import type { LandingQueue } from './queue.ts'

type Deps = Foundations & { inbox: Inbox; landing: LandingQueue; worktrees: Worktrees }

const FAILED = ['conflict', 'checks-failed', 'failed']

const jointTitle = (entries: QueuedLanding[]): string =>
  entries.some(({ hasLanded }) => hasLanded) ? 'Landed only in part' : 'Did not land'

/** Keeps an item in the inbox for each landing that failed, until someone acts on it or its branch moves on. */
export function showFailuresInInbox({
  store,
  inbox,
  landing,
  worktrees,
  background,
}: Deps): (projectId: string) => void {
  const shown = new Map<string, { projectId: string; withdraw: AbortController }>()
  const identityOf = ({ worktreeId, tip, detail }: QueuedLanding): string => `${worktreeId} ${tip} ${detail}`

  function raise(entry: QueuedLanding): void {
    const { projectId, worktreeId, base, detail, state } = entry
    const withdraw = new AbortController()
    shown.set(identityOf(entry), { projectId, withdraw })
    const send = state === 'failed' ? [] : [{ id: 'send', label: 'Send to agent' }]
    const question = {
      worktreeId,
      detail,
      kind: 'failed',
      title: entry.joint ? jointTitle(entriesWith(store, entry)) : `Did not land on ${base}`,
      choices: [...send, { id: 'seen', label: 'Mark as seen' }],
      identity: identityOf(entry),
      quiet: true,
      act(choice: string): void {
        // The agent may be busy for a long time yet.
        if (choice === 'send')
          background.run(
            `Sending ${entry.branch} back to its agent`,
            landing.sendBack(worktreeId, background.signal),
          )
        landing.markSeen(worktreeId)
      },
    }
    inbox.ask(question, withdraw.signal).catch(() => {})
  }

  function review(projectId: string): void {
    if (background.signal.aborted) return
    const open = entriesOf(store, projectId)
      .filter(
        ({ state, attended, sentBack, seen }) => FAILED.includes(state) && !attended && !sentBack && !seen,
      )
      .filter(
        (entry) => entriesWith(store, entry)[0]?.worktreeId === entry.worktreeId && landing.isAsQueued(entry),
      )
    for (const [identity, item] of shown) {
      if (item.projectId !== projectId || open.some((entry) => identityOf(entry) === identity)) continue
      item.withdraw.abort()
      shown.delete(identity)
    }
    for (const entry of open) if (!shown.has(identityOf(entry))) raise(entry)
  }

  landing.changed.on(({ projectId }) => review(projectId))
  worktrees.changed.on((projectId) => [projectId, ...projectsBeside(store, projectId)].forEach(review))
  return review
}
