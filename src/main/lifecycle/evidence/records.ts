// What is stored of each worktree's review, and what each project does by itself.
import { z } from 'zod'
import { Failure } from '../../../shared/failure.ts'
import { Automation, DeepCheck } from '../../../shared/methods/evidence.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { bundleOf } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { encode, type RecordFormat } from '../../platform/store/index.ts'

/** How often in a row one kind of failure has gone back by itself, and which ones have. */
const Sends = z.object({ times: z.number(), sent: z.array(z.string()) })
export type Sends = z.infer<typeof Sends>

const EvidenceRecord = z.object({
  /** It outlives the agent's card. */
  finishedAt: z.number().nullable(),
  reviewed: z.boolean(),
  /** A run that nobody waits for, which the next host takes up. */
  wanted: z.object({ deep: z.boolean(), again: z.boolean(), automatic: z.boolean() }).nullable(),
  problem: Failure.nullable(),
  /** The paths that were named for this worktree. */
  pages: z.array(z.string()),
  deep: DeepCheck.extend({ subject: z.string() }).nullable(),
  sends: z.object({ checks: Sends, pullChecks: Sends, remarks: Sends }),
})
export type EvidenceRecord = z.infer<typeof EvidenceRecord>

const StoredAutomation = Automation.extend({
  /** Remarks from before this time are not news. */
  remarksSince: z.number(),
})
type StoredAutomation = z.infer<typeof StoredAutomation>

const RECORD: RecordFormat<EvidenceRecord> = { what: 'a worktree’s evidence', schema: EvidenceRecord }
const AUTOMATION: RecordFormat<StoredAutomation> = {
  what: 'a project’s automatic checks',
  schema: StoredAutomation,
}

export const NO_SENDS: Sends = { times: 0, sent: [] }
const BLANK: EvidenceRecord = {
  finishedAt: null,
  reviewed: false,
  wanted: null,
  problem: null,
  pages: [],
  deep: null,
  sends: { checks: NO_SENDS, pullChecks: NO_SENDS, remarks: NO_SENDS },
}
const BY_HAND: StoredAutomation = {
  afterTurn: null,
  sendsChecks: false,
  sendsPullChecks: false,
  sendsRemarks: false,
  mostSends: 3,
  remarksSince: 0,
}

type Place = Pick<Worktree, 'id' | 'projectId'>

export class EvidenceRecords {
  private readonly deps: Pick<Foundations, 'store' | 'events'>

  constructor(deps: Pick<Foundations, 'store' | 'events'>) {
    this.deps = deps
  }

  of(worktreeId: string): EvidenceRecord {
    return (
      this.deps.store.records(RECORD, 'SELECT record FROM evidence WHERE worktreeId = ?', worktreeId)[0] ??
      BLANK
    )
  }

  /** The worktrees with a run that is still wanted. */
  wanting(): { id: string }[] {
    const sql = `SELECT worktreeId AS id FROM evidence WHERE json_valid(record) AND record ->> 'wanted' IS NOT NULL`
    return this.deps.store.all(sql)
  }

  /** It does nothing once the worktree is gone. */
  update(worktree: Place, changes: Partial<EvidenceRecord>): void {
    const sql = 'REPLACE INTO evidence SELECT id, ? FROM worktrees WHERE id = ?'
    this.deps.store.run(sql, encode(RECORD, { ...this.of(worktree.id), ...changes }), worktree.id)
    this.announce(worktree)
  }

  setSends(worktree: Place, kind: keyof EvidenceRecord['sends'], sends: Sends): void {
    this.update(worktree, { sends: { ...this.of(worktree.id).sends, [kind]: sends } })
  }

  /** Each member of a task shows the evidence of the whole. */
  announce(place: Place): void {
    const members = bundleOf(this.deps.store, place.id).members ?? [{ ...place, worktreeId: place.id }]
    for (const { projectId, worktreeId } of members)
      this.deps.events.changed('evidence', { projectId, worktreeId })
  }

  automationOf(projectId: string): StoredAutomation {
    const sql = 'SELECT record FROM automation WHERE projectId = ?'
    return this.deps.store.records(AUTOMATION, sql, projectId)[0] ?? BY_HAND
  }

  setAutomation(projectId: string, changes: Partial<Automation>): StoredAutomation {
    const before = this.automationOf(projectId)
    const given = Object.entries(changes).filter(([, value]) => value !== undefined)
    const remarksSince = before.sendsRemarks ? before.remarksSince : Date.now()
    const after = { ...before, ...Object.fromEntries(given), remarksSince }
    this.deps.store.run('REPLACE INTO automation VALUES (?, ?)', projectId, encode(AUTOMATION, after))
    this.deps.events.changed('automation', { projectId })
    return after
  }
}
