import { SpinneyError } from '../../../shared/errors.ts'
import { MAX_TASK_BYTES } from '../../../shared/limits.ts'
import type { Delivery } from '../../../shared/methods/delivery.ts'
import { Comment } from '../../../shared/methods/review.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { byteLength, oneLine, quoted } from '../../../shared/quoting.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { encode, type RecordFormat } from '../../platform/store/index.ts'
import { KeyedQueue, newId } from '../../platform/system/index.ts'
import type { Agents } from '../../running/agents/index.ts'
import { shiftOnDisk } from './lines-now.ts'
import type { Scopes } from './scopes.ts'

const RECORD: RecordFormat<Comment> = { what: 'a line comment', schema: Comment }

type Deps = Foundations & { agents: Agents; scopes: Scopes }

/** `gone`: the file on disk no longer has the lines. */
type Placed = Comment & { gone?: boolean }

function describe({ path, side, firstLine, line, code, text, gone }: Placed): string {
  const lines = firstLine === line ? line : `${firstLine}-${line}`
  const note = side === 'before' ? ' (removed)' : gone ? ' (no longer there)' : ''
  return `${oneLine(path)}:${lines}${note}\n${quoted(code)}\n${text}`
}

function messageFor(comments: Placed[]): string {
  return ['I reviewed your changes. Please address each comment.', ...comments.map(describe)].join('\n\n')
}

/** Whatever becomes of their lines, the message is no longer than this. */
function largestSizeOf(comments: Comment[]): number {
  const roomForLongerNumbers = 12 * comments.length
  return byteLength(messageFor(comments.map((each) => ({ ...each, gone: true })))) + roomForLongerNumbers
}

/** Line comments wait here until the agent has taken them. */
export class Comments {
  private readonly deps: Deps
  private readonly sending = new KeyedQueue()

  constructor(deps: Deps) {
    this.deps = deps
  }

  list(worktreeId: string): Comment[] {
    return this.deps.store
      .records(RECORD, 'SELECT comment AS record FROM lineComments WHERE worktreeId = ?', worktreeId)
      .sort((a, b) => a.path.localeCompare(b.path) || a.line - b.line)
  }

  save(worktreeId: string, { id: replaces, ...draft }: Omit<Comment, 'id'> & { id?: string }): void {
    const { store, events } = this.deps
    // A changed comment gets a new id, so that it outlives a send of the old text that is under way.
    const comment = { ...draft, id: newId() }
    if (
      largestSizeOf([...this.list(worktreeId).filter(({ id }) => id !== replaces), comment]) > MAX_TASK_BYTES
    )
      throw new SpinneyError(
        'too-large',
        'The comments would not fit in one message.',
        'Send those that are waiting, then add this one.',
      )
    store.transaction(() => {
      if (replaces) this.remove(worktreeId, replaces)
      store.run('INSERT INTO lineComments VALUES (?, ?, ?)', comment.id, worktreeId, encode(RECORD, comment))
    })
    events.changed('comments', { worktreeId })
  }

  remove(worktreeId: string, id: string): void {
    this.deps.store.run('DELETE FROM lineComments WHERE worktreeId = ? AND id = ?', worktreeId, id)
    this.deps.events.changed('comments', { worktreeId })
  }

  send(worktree: Worktree, signal: AbortSignal): Promise<Delivery> {
    const { agents, scopes, events } = this.deps
    return this.sending.run(worktree.id, async () => {
      const comments = this.list(worktree.id)
      if (comments.length === 0)
        throw new SpinneyError(
          'nothing-to-send',
          'There is no comment to send.',
          'Click a line number in the diff to write one.',
        )
      // The next look then shows just what the agent did about them.
      await scopes.markSeen(worktree, 'all')
      events.changed('review', { worktreeId: worktree.id })
      const placed = await Promise.all(comments.map((comment) => this.placed(worktree, comment)))
      const delivery = await agents.send({ worktreeId: worktree.id, text: messageFor(placed) }, signal)
      for (const { id } of comments) this.remove(worktree.id, id)
      return delivery
    })
  }

  private async placed(worktree: Worktree, comment: Comment): Promise<Placed> {
    if (comment.side === 'before') return comment
    const shift = await shiftOnDisk(this.deps.git, worktree.path, comment.path, comment)
    if (shift === null) return { ...comment, gone: true }
    return { ...comment, firstLine: comment.firstLine + shift, line: comment.line + shift }
  }
}
