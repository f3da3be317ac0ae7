import { z } from 'zod'
import { isOver } from '../../../shared/kinds.ts'
import { Landing } from '../../../shared/methods/landing.ts'
import { encode, type RecordFormat, type Store } from '../../platform/store/index.ts'

const QueuedLanding = Landing.omit({ passedAsLanded: true, members: true }).extend({
  squash: z.boolean(),
  message: z.string().optional(),
  /** Whoever queued it deals with a failure, so none is sent back by itself. */
  attended: z.boolean(),
  /** The merge of `tip` onto the base's commit `onto`. It is written before the base moves to it. */
  candidate: z.object({ onto: z.string(), commit: z.string() }).nullable(),
  /** The tree, and the commands, that the checks passed on. */
  passed: z.string().nullable(),
  /** The base is protected or the branch has a pull request, so the forge does the merge. */
  onForge: z.boolean(),
  /** Its parent, which was in the queue with it and is to land first. */
  after: z.string().optional(),
  /** The user has marked its failure as seen. */
  seen: z.boolean().optional(),
  /** It was put in the forge's own merge queue. */
  handedOver: z.boolean().optional(),
  /** Set on the entry of each member of a joint landing. */
  joint: z
    .object({
      id: z.string(),
      /** How many entries it was queued with. */
      size: z.number(),
      name: z.string(),
      /** Why it has nothing to land, if so. It is tested all the same, at its base's tip. */
      skipped: z.string().nullable(),
      /** What the user should know of the whole, such as a member that was left out. */
      notes: z.array(z.string()),
    })
    .optional(),
  /** This member's base has moved to `commit`, whatever becomes of the rest. */
  hasLanded: z.boolean().optional(),
})
export type QueuedLanding = z.infer<typeof QueuedLanding>

const RECORD: RecordFormat<QueuedLanding> = { what: 'a landing', schema: QueuedLanding }

export function findEntry(store: Store, worktreeId: string): QueuedLanding | undefined {
  return store.records(RECORD, 'SELECT entry AS record FROM landings WHERE worktreeId = ?', worktreeId)[0]
}

export function isInQueue(store: Store, worktreeId: string): boolean {
  const entry = findEntry(store, worktreeId)
  return entry !== undefined && !isOver(entry)
}

/** In the order they were queued. */
export function entriesOf(store: Store, projectId: string): QueuedLanding[] {
  return store.records(
    RECORD,
    'SELECT entry AS record FROM landings WHERE projectId = ? ORDER BY place',
    projectId,
  )
}

/** At the end of the queue, in place of the worktree's last one. */
export function appendEntry(store: Store, entry: QueuedLanding): void {
  store.run(
    'REPLACE INTO landings (worktreeId, projectId, entry) VALUES (?, ?, ?)',
    entry.worktreeId,
    entry.projectId,
    encode(RECORD, entry),
  )
}

function saveEntry(store: Store, entry: QueuedLanding): void {
  store.run('UPDATE landings SET entry = ? WHERE worktreeId = ?', encode(RECORD, entry), entry.worktreeId)
}

export function removeEntry(store: Store, worktreeId: string): void {
  store.run('DELETE FROM landings WHERE worktreeId = ?', worktreeId)
}

/** Of every project, in the order they were queued. */
export function openEntries(store: Store): QueuedLanding[] {
  return store
    .records(RECORD, 'SELECT entry AS record FROM landings ORDER BY place')
    .filter((entry) => !isOver(entry))
}

/** The entries that are one landing with this one, in the order in which they land. */
export function entriesWith(store: Store, entry: QueuedLanding): QueuedLanding[] {
  if (!entry.joint) return [entry]
  const sql = `SELECT entry AS record FROM landings WHERE json_valid(entry) AND entry ->> '$.joint.id' = ? ORDER BY place`
  return store.records(RECORD, sql, entry.joint.id)
}

/** A joint landing has one state, so these are the same in all its entries. */
const SHARED = ['state', 'detail', 'output', 'terminalId', 'checked', 'passed', 'sentBack', 'seen']

/** Returns the entries that it has changed. */
export function changeEntry(
  store: Store,
  entry: QueuedLanding,
  changes: Partial<QueuedLanding>,
): QueuedLanding[] {
  const shared = Object.fromEntries(Object.entries(changes).filter(([key]) => SHARED.includes(key)))
  const changed = entriesWith(store, entry).flatMap((before) => {
    const after = { ...before, ...(before.worktreeId === entry.worktreeId ? changes : shared) }
    return JSON.stringify(after) === JSON.stringify(before) ? [] : [after]
  })
  if (changed.length > 0) store.transaction(() => changed.forEach((each) => saveEntry(store, each)))
  return changed
}

function resultOf({ joint, hasLanded }: QueuedLanding): NonNullable<Landing['members']>[number]['result'] {
  if (joint?.skipped) return 'skipped'
  return hasLanded ? 'landed' : 'not-landed'
}

export function toLanding(store: Store, entry: QueuedLanding): Landing {
  const {
    squash,
    message,
    attended,
    candidate,
    passed,
    onForge,
    handedOver,
    after,
    seen,
    joint,
    hasLanded,
    ...landing
  } = entry
  const all = entriesWith(store, entry)
  const isAsTested = (each: QueuedLanding): boolean =>
    Boolean(each.joint?.skipped) || each.candidate?.commit === each.commit
  const passedAsLanded = landing.state === 'landed' && passed !== null && all.every(isAsTested)
  if (!joint) return { ...landing, passedAsLanded }
  const members = all.map((each) => {
    const { worktreeId, projectId, base, commit } = each
    return { name: each.joint?.name ?? '', worktreeId, projectId, base, result: resultOf(each), commit }
  })
  return { ...landing, passedAsLanded, members }
}
