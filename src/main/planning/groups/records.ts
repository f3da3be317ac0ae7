// A group's journal as it is stored.
import { z } from 'zod'
import { AgentChoice } from '../../../shared/methods/programs.ts'
import type { RecordFormat } from '../../platform/store/index.ts'
import type { GroupSpec, JournalEntry } from './model.ts'

const [text, texts, flag, number] = [z.string(), z.array(z.string()), z.boolean(), z.number()]

export const GROUP_RECORD: RecordFormat<GroupSpec> = {
  what: 'a group',
  schema: z.object({
    id: text,
    projectId: text,
    threadId: text,
    kind: z.enum(['goal', 'file', 'variations']),
    goal: text,
    base: text,
    budget: number.nullable(),
    choice: AgentChoice,
    auto: flag,
    planOnly: flag,
    max: number.nullable(),
    warnings: texts,
    opensPullRequests: flag,
    folder: text.nullable(),
    with: texts.optional(),
    deskBranch: text,
    maxMends: number,
    debugAt: number,
  }),
  upgrades: [(spec) => ({ ...spec, maxMends: 3, debugAt: 2 })],
}

const Verdict = z.object({ lane: text, verdict: z.enum(['approve', 'changes']), findings: text })
const Stage = z.enum([
  ...['queued', 'prepare', 'stack', 'research', 'plan', 'implement', 'debug', 'check', 'verify'],
  ...['review', 'ready', 'land', 'open', 'landed', 'failed', 'skipped'],
] as const)
const LaneSpec = z.object({
  id: text,
  title: text,
  branch: text,
  dependsOn: texts,
  taskId: text,
  requirements: text,
  research: text,
  choice: AgentChoice.nullable(),
  with: texts.optional(),
})
const OfLane = z.object({ lane: text })

export const JOURNAL_RECORD: RecordFormat<JournalEntry> = {
  what: 'a step of a group, and so of that whole group,',
  schema: z.discriminatedUnion('type', [
    OfLane.extend({
      type: z.enum(['implemented', 'edited', 'taken-up', 'landed', 'retried', 'skipped', 'seen']),
    }),
    OfLane.extend({ type: z.literal('moved'), to: z.enum(['prepare', 'stack', 'land', 'open']) }),
    OfLane.extend({ type: z.literal('prepared'), worktreeId: text, stackedOn: texts }),
    OfLane.extend({ type: z.literal('stacked'), stackedOn: texts, footing: text, conflicts: texts }),
    OfLane.extend({ type: z.literal('advised'), text }),
    OfLane.extend({
      type: z.literal('checked'),
      checks: z.enum(['passed', 'none']),
      head: text,
      beside: z.record(text, text).optional(),
      empty: flag,
    }),
    OfLane.extend({ type: z.literal('check-failed'), output: text }),
    OfLane.extend({ type: z.literal('verified'), verdict: Verdict.nullable() }),
    OfLane.extend({ type: z.literal('opened'), pullRequest: number }),
    OfLane.extend({ type: z.literal('lane-failed'), reason: text, retryAt: Stage.optional() }),
    OfLane.extend({ type: z.literal('wanted'), what: z.enum(['land', 'pr']) }),
    z.object({ type: z.enum(['proposed', 'shelved', 'resumed']) }),
    z.object({ type: z.literal('desk'), worktreeId: text.nullable() }),
    z.object({ type: z.literal('approved'), lanes: z.array(LaneSpec) }),
    z.object({ type: z.literal('briefed'), agentId: text, step: text, turns: number }),
    z.object({
      type: z.literal('handed-in'),
      agentId: text,
      result: z.object({ summary: text.optional(), verdicts: z.array(Verdict).optional() }),
    }),
    z.object({ type: z.literal('handed-over'), seats: texts, choice: AgentChoice, story: text }),
    z.object({ type: z.literal('review-begun'), heads: z.record(text, text) }),
    z.object({ type: z.literal('reviewed'), verdicts: z.array(Verdict) }),
    z.object({ type: z.literal('halted'), state: z.enum(['stopped', 'failed']), reason: text }),
    z.object({ type: z.literal('budget'), budget: number.nullable() }),
  ]),
}
