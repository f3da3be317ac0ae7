// Failures that go to the agent without a click. Each goes once, and only so many in a row, so no loop runs for ever.
import { inRepository } from '../../../shared/members.ts'
import type { PullRequest } from '../../../shared/methods/forge.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { count } from '../../../shared/text.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { KeyedQueue } from '../../platform/system/index.ts'
import type { Agents, Outbox } from '../../running/agents/index.ts'
import {
  failingChecksMessage,
  type Discussions,
  type Forges,
  type PullRequests,
} from '../../shipping/forge/index.ts'
import type { Ledger } from '../checks/index.ts'
import type { Checking } from './checking.ts'
import { failureText } from './messages.ts'
import { NO_SENDS, type EvidenceRecord, type EvidenceRecords } from './records.ts'

type Deps = Foundations & {
  records: EvidenceRecords
  ledger: Ledger
  checking: Checking
  outbox: Outbox
  forges: Forges
  pullRequests: PullRequests
  discussions: Discussions
  agents: Agents
}

type Kind = keyof EvidenceRecord['sends']

const WHAT: Record<Kind, string> = {
  checks: 'The failed checks',
  pullChecks: 'The pull request’s failed checks',
  remarks: 'New review remarks',
}
const REMEMBERED_STAMPS = 500

export function sendFailuresBack(deps: Deps): void {
  const { records, events, background, outbox } = deps
  const inOrder = new KeyedQueue()

  /** `stamps` stand for what is wrong. Nothing is sent if all of them were before. */
  async function offer(
    worktree: Worktree,
    kind: Kind,
    stamps: string[],
    write: () => Promise<string>,
  ): Promise<void> {
    const { id: worktreeId, projectId, title } = worktree
    const { times, sent } = records.of(worktreeId).sends[kind]
    const { mostSends } = records.automationOf(projectId)
    // No agent is started for it, and a lane's agent takes its turns from its group.
    const recipient = deps.agents.messages.recipientOf({ worktreeId })
    if (stamps.every((stamp) => sent.includes(stamp)) || !recipient || recipient.inLane) return
    const noted = [...new Set([...sent, ...stamps])].slice(-REMEMBERED_STAMPS)
    if (times >= mostSends) {
      records.setSends(worktree, kind, { times, sent: noted })
      const body = `${WHAT[kind]} went to the agent ${count(times, 'time')} already, so these did not.`
      return events.notice(`${title} needs you`, body, { projectId, worktreeId, failed: true })
    }
    const text = `${inRepository(worktree, await write())}\n\nSpinney sent this by itself (${times + 1} of at most ${mostSends}).`
    records.setSends(worktree, kind, { times: times + 1, sent: noted })
    // With no caller to wait for it, a message that cannot be delivered comes to the inbox.
    outbox.send({ worktreeId, text }, AbortSignal.abort()).catch(() => {})
    if (kind !== 'checks') events.notice(`${WHAT[kind]} went to the agent`, title, { projectId, worktreeId })
  }

  function startAfresh(worktree: Worktree, kind: Kind): void {
    if (records.of(worktree.id).sends[kind].times > 0) records.setSends(worktree, kind, NO_SENDS)
  }

  async function pullChecks(worktree: Worktree, pull: PullRequest): Promise<void> {
    const counting = pull.checks.filter(({ optional }) => !optional)
    // All of them at once, and none of a commit that the agent has moved on from.
    if (counting.length === 0 || counting.some(({ state }) => state === 'running')) return
    if (!counting.some(({ state }) => state === 'failed')) return startAfresh(worktree, 'pullChecks')
    if (pull.head !== worktree.head) return
    await offer(worktree, 'pullChecks', [pull.head], async () =>
      failingChecksMessage((await deps.forges.require(worktree.projectId)).forge, pull),
    )
  }

  function remarks(worktree: Worktree, pull: PullRequest, since: number): Promise<void> {
    const { sent } = records.of(worktree.id).sends.remarks
    const fresh = (pull.discussions ?? [])
      .filter(({ resolved, remarks }) => !resolved && (remarks.at(-1)?.at ?? 0) >= since)
      .filter((discussion) => !deps.discussions.isAnswered(discussion))
      .map(({ id, remarks }) => ({ id, stamp: `${id}/${remarks.length}` }))
      .filter(({ stamp }) => !sent.includes(stamp))
    return offer(
      worktree,
      'remarks',
      fresh.map(({ stamp }) => stamp),
      () =>
        deps.discussions.messageFor(
          worktree,
          fresh.map(({ id }) => id),
        ),
    )
  }

  function inBackground({ id, title }: Worktree, work: () => Promise<void>): void {
    background.run(`Sending a failure back to ${title}`, inOrder.run(id, work))
  }

  deps.checking.checkedAfterTurn.on(({ worktree, run, subject }) => {
    if (run.outcome === 'passed') return startAfresh(worktree, 'checks')
    if (run.outcome === 'void' || !records.automationOf(worktree.projectId).sendsChecks) return
    inBackground(worktree, () =>
      offer(worktree, 'checks', [subject.key], async () => failureText(deps.ledger.withLogs(run))),
    )
  })
  deps.pullRequests.changed.on((worktree) => {
    const { sendsPullChecks, sendsRemarks, remarksSince } = records.automationOf(worktree.projectId)
    const pull = deps.pullRequests.known(worktree)
    if (pull?.state !== 'open') return
    if (sendsPullChecks) inBackground(worktree, () => pullChecks(worktree, pull))
    // Forges give times in whole seconds.
    if (sendsRemarks)
      inBackground(worktree, () => remarks(worktree, pull, remarksSince - (remarksSince % 1000)))
  })
}
