// An item lives exactly as long as someone waits for its answer, so the inbox never shows a dead question.
import { hash } from 'node:crypto'
import { cancelled, SpinneyError } from '../../../shared/errors.ts'
import { isNews } from '../../../shared/kinds.ts'
import type { Caller, Handlers } from '../../../shared/method.ts'
import type { InboxItem, inboxMethods } from '../../../shared/methods/inbox.ts'
import { firstLine } from '../../../shared/text.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { DeferredSignal, newId } from '../../platform/system/index.ts'

export type Question = Pick<InboxItem, 'kind' | 'title' | 'choices' | 'worktreeId'> &
  Partial<
    Pick<
      InboxItem,
      'detail' | 'format' | 'note' | 'freeText' | 'multiple' | 'agentId' | 'groupId' | 'laneId' | 'createdAt'
    >
  > & {
    /** It is about its agent, whose own state says what is the matter. */
    aside?: boolean
    /** No notice goes out for it. */
    quiet?: boolean
    /** For an item that the next host will raise again: it keeps its id as long as this stays the same. */
    identity?: string
    /** Runs before the answer counts. If it throws, whoever answered gets the error, and the item stays. */
    act?: (choice: string) => unknown
  }

type Deps = Pick<Foundations, 'events'> & {
  worktrees: Worktrees
  agentLabel: (agentId: string) => string | null
}

/** How long an agent's request waits for the user before it fails. */
export const APPROVAL_LIMIT_MS = 10 * 60_000

export const ALLOW_OR_DENY = [
  { id: 'allow', label: 'Allow' },
  { id: 'deny', label: 'Deny' },
]

export const MARK_AS_SEEN = { id: 'seen', label: 'Mark as seen' }

export function noAnswer(hint: string): SpinneyError {
  return new SpinneyError('no-answer', 'The user did not answer in time.', hint)
}

function checkAnswers({ choices, freeText, multiple }: InboxItem, given: string[]): void {
  if (given.length > 1 && !multiple)
    throw new SpinneyError('invalid-choice', 'This item takes one answer.', 'Put your own words in quotes.')
  const ids = choices.map(({ id }) => id)
  const wrong = given.find((answer) => !ids.includes(answer) && !(freeText && answer.trim()))
  if (wrong === undefined) return
  const hint =
    ids.length > 0
      ? `Choose one of: ${ids.join(', ')}.`
      : 'Answer it in the agent’s terminal: `spinney attach <wt>`.'
  throw new SpinneyError('invalid-choice', `“${wrong}” does not answer this item.`, hint)
}

export class Inbox {
  /** An item came or went. */
  readonly changed = new DeferredSignal<void>()
  private readonly deps: Deps
  private readonly waiting = new Map<
    string,
    { item: InboxItem; aside: boolean; act: Question['act']; settle: (choice: string | null) => void }
  >()

  constructor(deps: Deps) {
    this.deps = deps
    deps.worktrees.forgotten.on(({ id }) => {
      for (const { item, settle } of this.waiting.values()) if (item.worktreeId === id) settle(null)
    })
  }

  list(): InboxItem[] {
    return [...this.waiting.values()].map(({ item }) => item)
  }

  /** What this agent waits for the user to answer, if anything. */
  askedBy(agentId: string): InboxItem | undefined {
    return [...this.waiting.values()].find(
      ({ item, aside }) => item.agentId === agentId && !aside && !isNews(item),
    )?.item
  }

  /** Resolves with the answer. Aborting the signal withdraws the item, and rejects with `cancelled`. */
  ask(
    { quiet, aside = false, identity, act, agentId = null, ...question }: Question,
    signal: AbortSignal,
  ): Promise<string> {
    const { events, worktrees, agentLabel } = this.deps
    return new Promise((resolve, reject) => {
      if (signal.aborted) return reject(cancelled())
      const { projectId, title: worktree } = worktrees.get(question.worktreeId)
      const asker = { projectId, worktree, agentId, agent: agentId && agentLabel(agentId) }
      const item: InboxItem = {
        detail: '',
        note: '',
        format: 'text',
        freeText: false,
        multiple: false,
        createdAt: Date.now(),
        ...question,
        ...asker,
        title: firstLine(question.title),
        id: identity ? hash('sha256', identity).slice(0, 10) : newId(),
      }
      const withdraw = (): void => settle(null)
      const settle = (choice: string | null): void => {
        signal.removeEventListener('abort', withdraw)
        // A successor may have its id by now.
        if (this.waiting.get(item.id)?.item === item) this.waiting.delete(item.id)
        this.announce()
        if (choice === null) reject(cancelled())
        else resolve(choice)
      }
      signal.addEventListener('abort', withdraw)
      this.waiting.set(item.id, { item, aside, act, settle })
      this.announce()
      if (!quiet)
        events.notice(
          item.groupId ? item.title : `${worktree} needs you`,
          item.groupId ? item.note : item.title,
          {
            projectId,
            worktreeId: item.worktreeId,
            agentId: agentId ?? undefined,
            groupId: item.groupId,
            lane: item.laneId,
            itemId: item.id,
          },
        )
    })
  }

  /** As `ask`, for a call that is waiting: with no answer in time it fails with `no-answer`. */
  async askWithin(
    question: Question,
    signal: AbortSignal,
    limitMs: number = APPROVAL_LIMIT_MS,
  ): Promise<string> {
    const limit = AbortSignal.timeout(limitMs)
    return this.ask(question, AbortSignal.any([signal, limit])).catch((error: unknown) => {
      if (!limit.aborted) throw error
      if (question.agentId) this.noteUnanswered(question)
      throw noAnswer('Ask them to open Spinney or run `spinney inbox`, then try again.')
    })
  }

  /** Returns at once for the user. For an agent it asks the user, and throws `declined` unless they allow it. */
  async approve(
    caller: Caller,
    question: Pick<Question, 'title' | 'detail' | 'note'>,
    signal: AbortSignal,
  ): Promise<void> {
    if (caller.kind === 'user') return
    const { agentId, worktreeId } = caller
    if (
      (await this.askWithin(
        { ...question, kind: 'approval', choices: ALLOW_OR_DENY, agentId, worktreeId },
        signal,
      )) === 'allow'
    )
      return
    throw new SpinneyError('declined', 'The user said no.', 'Do not try again unless they ask you to.')
  }

  /** Several answers reach the asker as one, with commas between them. */
  async answer(id: string, given: string[]): Promise<void> {
    const waiting = this.waiting.get(id)
    if (!waiting)
      throw new SpinneyError(
        'item-not-found',
        'That item is answered or withdrawn already.',
        'Run `spinney inbox` to see what waits.',
      )
    checkAnswers(waiting.item, given)
    const choice = [...new Set(given)].join(', ')
    await waiting.act?.(choice)
    waiting.settle(choice)
  }

  /** What it asked can no longer be allowed, but the user should learn that it was not done. */
  private noteUnanswered({ title, detail = '', worktreeId, agentId }: Question): void {
    const news = {
      kind: 'failed',
      title: `Not answered in time: ${title}`,
      detail,
      note: 'It was not done. The agent has to ask again.',
      choices: [MARK_AS_SEEN],
      identity: JSON.stringify([agentId, title, detail]),
      quiet: true,
    }
    this.ask({ ...news, worktreeId, agentId }, new AbortController().signal).catch(() => {})
  }

  private announce(): void {
    this.deps.events.changed('inbox')
    this.changed.emit()
  }
}

export function inboxHandlers({ inbox }: { inbox: Inbox }): Handlers<typeof inboxMethods> {
  return {
    'inbox.list': () => inbox.list(),
    'inbox.answer': ({ id, choice, more }) => inbox.answer(id, [choice, ...more]),
  }
}
