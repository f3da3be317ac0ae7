// Asks the user for grants. An agent's request outlives its call, since the user may be away for hours.
import { toFailure } from '../../../shared/errors.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { listSome } from '../../../shared/text.ts'
import { refuseUntrustedFork, type Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { newId } from '../../platform/system/index.ts'
import { APPROVAL_LIMIT_MS, noAnswer, type Inbox, type Question } from '../inbox/index.ts'
import { declined, logEntryOf, type Use } from './broker.ts'
import type { Grants, Holder } from './grants.ts'
import type { UseLog } from './use-log.ts'
import type { StoredSecret, Vault } from './vault.ts'

type Deps = Pick<Foundations, 'background'> & {
  vault: Vault
  grants: Grants
  useLog: UseLog
  inbox: Inbox
  worktrees: Worktrees
  threadOf: (worktreeId: string) => (Holder & { worktreeIds: string[] }) | null
  tellAgent: (agentId: string, text: string) => void
}

const HOUR = 3600
const WHAT_IT_MEANS =
  'Its apps and setup commands then get the value, and they run code that agents edit. Its agents can call the key’s API, and must still ask before each command.'

export class GrantRequests {
  private readonly deps: Deps
  /** The requests that no call waits for any more, by agent and keys. */
  private readonly left = new Map<string, AbortController>()

  constructor(deps: Deps) {
    this.deps = deps
  }

  /** Resolves once the worktree has a grant for each key, from wherever the user gave it. */
  async request(use: Use, waitMs: number = APPROVAL_LIMIT_MS): Promise<void> {
    const { vault, grants, useLog, background, tellAgent } = this.deps
    const { worktree, agentId, purpose } = use
    const missing = [...new Set(use.names)]
      .map((name) => vault.find(worktree.projectId, name))
      .filter(({ id }) => !grants.live(id, worktree.id))
    if (missing.length === 0) return
    refuseUntrustedFork(worktree)
    const names = missing.map(({ name }) => name)
    const key = JSON.stringify([agentId, names.toSorted()])
    this.left.get(key)?.abort()
    const entry = useLog.add({ ...logEntryOf({ ...use, names }), purpose: `Asked for a grant: ${purpose}` })
    const question = { ...this.questionFor(missing, worktree), detail: purpose, agentId, identity: newId() }
    const refused = (error: unknown): void => useLog.finish(entry, `Refused: ${toFailure(error).message}`)
    const limit = AbortSignal.timeout(waitMs)
    try {
      return useLog.finish(entry, await this.ask(question, missing, AbortSignal.any([use.signal, limit])))
    } catch (error) {
      if (!agentId || !(limit.aborted || use.signal.aborted)) {
        const failure = limit.aborted
          ? noAnswer('Answer in Spinney or with `spinney inbox`, then try again.')
          : error
        refused(failure)
        throw failure
      }
    }
    const withdraw = new AbortController()
    this.left.set(key, withdraw)
    const signal = AbortSignal.any([withdraw.signal, background.signal])
    this.ask({ ...question, aside: true, quiet: true }, missing, signal)
      .then((outcome) => {
        useLog.finish(entry, outcome)
        tellAgent(agentId, `The user has granted ${names.join(', ')}. Carry on with what needed it.`)
      }, refused)
      // The host is stopping, and the next one closes the log's open entries.
      .catch(() => {})
      .finally(() => this.left.get(key) === withdraw && this.left.delete(key))
    throw noAnswer(
      'The request stays in their inbox, and you get a message if they grant it. Do not ask again.',
    )
  }

  /** The grant goes to the holder that the question names, even if the worktree has changed threads since. */
  private questionFor(secrets: StoredSecret[], worktree: Worktree): Question {
    const { grants, vault, worktrees, threadOf } = this.deps
    const thread = threadOf(worktree.id)
    const holder = thread ?? worktree
    const offers = [
      { id: 'hour', label: 'Grant for an hour', holder, seconds: HOUR },
      { id: 'week', label: 'Grant for a week', holder, seconds: 7 * 24 * HOUR },
      ...(thread
        ? [{ id: 'only', label: 'Only this worktree, for an hour', holder: worktree, seconds: HOUR }]
        : []),
    ]
    const members = thread?.worktreeIds
      .filter((id) => worktrees.exists(id))
      .map((id) => worktrees.get(id).title)
    const reach = members
      ? `Every worktree of the thread gets it: ${listSome(members, 10)}, and any that joins later. `
      : ''
    const names = worktree.members?.map(({ name }) => name)
    const repositories = names
      ? `It holds in each repository of the task that may use the key: ${listSome(names, 10)}. `
      : ''
    return {
      kind: 'secret',
      title: `Grant ${listSome(
        secrets.map(({ name }) => name),
        50,
      )} to ${thread ? `the thread “${thread.title}”` : worktree.title}?`,
      note: reach + repositories + WHAT_IT_MEANS,
      choices: [...offers.map(({ id, label }) => ({ id, label })), { id: 'no', label: 'No' }],
      worktreeId: worktree.id,
      act(choice) {
        const offer = offers.find(({ id }) => id === choice)
        if (!offer) return
        // One may have been deleted meanwhile.
        for (const secret of secrets.map(({ name }) => vault.find(worktree.projectId, name)))
          grants.give(secret, offer.holder, { always: false, seconds: offer.seconds })
      },
    }
  }

  /** Resolves with the outcome, in the log's words. */
  private async ask(question: Question, secrets: StoredSecret[], signal: AbortSignal): Promise<string> {
    const { grants, inbox } = this.deps
    const granted = new AbortController()
    const stop = grants.given.on(() => {
      if (secrets.every(({ id }) => grants.live(id, question.worktreeId))) granted.abort()
    })
    try {
      const answer = await inbox.ask(question, AbortSignal.any([signal, granted.signal]))
      if (answer === 'no') throw declined()
      return `Granted for ${answer === 'week' ? 'a week' : 'an hour'}`
    } catch (error) {
      if (granted.signal.aborted) return 'Granted'
      throw error
    } finally {
      stop()
    }
  }
}
