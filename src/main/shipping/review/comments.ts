import { SpinneyError } from '../../../shared/errors.ts'
import { MAX_TASK_BYTES } from '../../../shared/limits.ts'
import { pathInTask } from '../../../shared/members.ts'
import type { Delivery } from '../../../shared/methods/delivery.ts'
import { Comment } from '../../../shared/methods/review.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { byteLength, oneLine, quoted } from '../../../shared/quoting.ts'
import { isPresentMember, present, type Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { encode, type RecordFormat } from '../../platform/store/index.ts'
import { KeyedQueue, newId } from '../../platform/system/index.ts'
import type { Agents } from '../../running/agents/index.ts'
import { shiftOnDisk } from './lines-now.ts'
import type { Scopes } from './scopes.ts'

const RECORD: RecordFormat<Comment> = { what: 'a line comment', schema: Comment }

type Deps = Foundations & { worktrees: Worktrees; agents: Agents; scopes: Scopes }

/** `gone`: the file on disk no longer has the lines. */
type Placed = Comment & { gone?: boolean }

function describe({ path, side, firstLine, line, code, text, gone, model }: Placed): string {
  const lines = firstLine === line ? line : `${firstLine}-${line}`
  const note = side === 'before' ? ' (removed)' : gone ? ' (no longer there)' : ''
  const words = model
    ? `From a review by ${oneLine(model)}, which is a model and may be wrong:\n${quoted(text)}`
    : text
  return `${oneLine(path)}:${lines}${note}\n${quoted(code)}\n${words}`
}

function messageFor(comments: Placed[]): string {
  if (comments.length === 0) return ''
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
    const model = this.list(worktreeId).find(({ id }) => id === replaces)?.model
    // A changed comment gets a new id, so that it outlives a send of the old text that is under way.
    const comment = { model, ...draft, id: newId() }
    const waiting = this.deps.worktrees.taskOf(worktreeId).flatMap((each) => this.list(each.worktreeId))
    if (largestSizeOf([...waiting.filter(({ id }) => id !== replaces), comment]) > MAX_TASK_BYTES)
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

  /** In place of the suggestions that the user has not kept. If one does not fit, none is saved. */
  suggest(worktreeId: string, model: string, findings: Omit<Comment, 'id'>[]): void {
    this.deps.store.transaction(() => {
      for (const { id, suggested } of this.list(worktreeId)) if (suggested) this.remove(worktreeId, id)
      for (const finding of findings) this.save(worktreeId, { ...finding, model, suggested: true })
    })
  }

  keep(worktreeId: string, id: string): void {
    const comment = this.list(worktreeId).find((each) => each.id === id)
    if (comment) this.save(worktreeId, { ...comment, suggested: undefined })
  }

  remove(worktreeId: string, id: string): void {
    this.deps.store.run('DELETE FROM lineComments WHERE worktreeId = ? AND id = ?', worktreeId, id)
    this.deps.events.changed('comments', { worktreeId })
  }

  /** Those of its whole task. With no `ids`, all but those that are only suggested. `preface` comes before them, and may be all that is sent. */
  send(
    worktree: Worktree,
    signal: AbortSignal,
    { ids, preface = '' }: { ids?: string[]; preface?: string },
  ): Promise<Delivery> {
    const { worktrees, agents, scopes, events } = this.deps
    return this.sending.run(worktree.folder ?? worktree.id, async () => {
      const members = worktree.members
        ? worktrees.membersOf(worktree).filter(isPresentMember)
        : [present(worktree)]
      const comments = members.flatMap((member) =>
        this.list(member.id)
          .filter(({ id, suggested }) => ids?.includes(id) ?? !suggested)
          .map((comment) => ({ member, comment })),
      )
      if (comments.length === 0 && !preface)
        throw new SpinneyError(
          'nothing-to-send',
          'There is no comment to send.',
          'Click a line number in the diff to write one.',
        )
      // The next look then shows just what the agent did about them.
      for (const member of members) {
        await scopes.markSeen(member, 'all')
        events.changed('review', { worktreeId: member.id })
      }
      const placed = await Promise.all(
        comments.map(async ({ member, comment }) => ({
          ...(await this.placed(member, comment)),
          path: pathInTask(member, comment.path),
        })),
      )
      const remarks = messageFor(placed)
      const room = MAX_TASK_BYTES - byteLength(remarks) - 2
      if (preface && byteLength(preface) > room)
        throw new SpinneyError(
          'too-large',
          'That would not fit in one message.',
          'Send the comments by themselves first.',
        )
      const text = [preface, remarks].filter(Boolean).join('\n\n')
      const delivery = await agents.send({ worktreeId: worktree.id, text }, signal)
      for (const { member, comment } of comments) this.remove(member.id, comment.id)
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
