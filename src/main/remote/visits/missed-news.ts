// On another machine, a notice that no window has shown goes to the inbox. Whether a window is there cannot be
// known, since its link may have died a moment ago, so each notice is kept until a window says that it has it.
// On the user's own machine, that goes for a notice which is sent to their phone.
import { setTimeout as delay } from 'node:timers/promises'
import type { Notice } from '../../../shared/methods/host.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { newId } from '../../platform/system/index.ts'
import { MARK_AS_SEEN, type Inbox } from '../../running/inbox/index.ts'

/** Time for a window's word to come, so that the item does not flash up. */
const HEARD_WITHIN_MS = 2000

interface Missed {
  id: string
  worktreeId: string
  title: string
  body: string
  failed: number
  at: number
}

type Deps = Foundations & { worktrees: Worktrees; inbox: Inbox }

export class MissedNews {
  private readonly deps: Deps
  private readonly shown = new Map<string, AbortController>()

  constructor(deps: Deps) {
    this.deps = deps
  }

  start(): void {
    const { events, store, lender } = this.deps
    if (lender) events.relayToClient((event) => event.type === 'notice' && this.keep(event, HEARD_WITHIN_MS))
    for (const missed of store.all<Missed>('SELECT * FROM missedNotices ORDER BY at'))
      void this.show(missed, 0)
  }

  heard(title: string, body: string): void {
    const sql = 'SELECT id FROM missedNotices WHERE title = ? AND body = ? ORDER BY at DESC'
    const missed = this.deps.store.get<Pick<Missed, 'id'>>(sql, title, body)
    if (missed) this.shown.get(missed.id)?.abort()
  }

  keep(notice: Notice, afterMs: number = 0): void {
    const { store, worktrees, inbox } = this.deps
    const { title, body, projectId, agentId, groupId } = notice
    const worktreeId =
      notice.worktreeId ?? (projectId && worktrees.known(projectId).find(({ isMain }) => isMain)?.id)
    const hasOwnItem =
      agentId || groupId || notice.about === 'setup' || inbox.list().some((item) => item.title === body)
    if (!worktreeId || hasOwnItem || notice.fleeting) return
    const missed = {
      id: newId(),
      worktreeId,
      title,
      body,
      failed: Number(notice.failed ?? false),
      at: Date.now(),
    }
    store.run('INSERT INTO missedNotices VALUES (?, ?, ?, ?, ?, ?)', ...Object.values(missed))
    void this.show(missed, afterMs)
  }

  private async show({ id, worktreeId, title, body, failed, at }: Missed, afterMs: number): Promise<void> {
    const { store, inbox, background } = this.deps
    const heard = new AbortController()
    this.shown.set(id, heard)
    const item = { kind: failed ? 'failed' : 'news', title, note: body, worktreeId, createdAt: at }
    try {
      if (afterMs > 0) await delay(afterMs, null, { signal: heard.signal, ref: false })
      await inbox.ask({ ...item, choices: [MARK_AS_SEEN], identity: id, quiet: true }, heard.signal)
    } catch {
      // A window has shown it, or its worktree is gone.
    }
    this.shown.delete(id)
    if (!background.signal.aborted) store.run('DELETE FROM missedNotices WHERE id = ?', id)
  }
}
