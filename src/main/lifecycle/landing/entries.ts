import { z } from 'zod'
import { Landing } from '../../../shared/methods/landing.ts'
import { encode, type RecordFormat, type Store } from '../../platform/store/index.ts'

const QueuedLanding = Landing.omit({ passedAsLanded: true }).extend({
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
})
export type QueuedLanding = z.infer<typeof QueuedLanding>

const RECORD: RecordFormat<QueuedLanding> = { what: 'a landing', schema: QueuedLanding }

export function findEntry(store: Store, worktreeId: string): QueuedLanding | undefined {
  return store.records(RECORD, 'SELECT entry AS record FROM landings WHERE worktreeId = ?', worktreeId)[0]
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

export function saveEntry(store: Store, entry: QueuedLanding): void {
  store.run('UPDATE landings SET entry = ? WHERE worktreeId = ?', encode(RECORD, entry), entry.worktreeId)
}

export function removeEntry(store: Store, worktreeId: string): void {
  store.run('DELETE FROM landings WHERE worktreeId = ?', worktreeId)
}

export function toLanding({
  squash,
  message,
  attended,
  candidate,
  passed,
  onForge,
  handedOver,
  after,
  seen,
  ...landing
}: QueuedLanding): Landing {
  const passedAsLanded = landing.state === 'landed' && passed !== null && candidate?.commit === landing.commit
  return { ...landing, passedAsLanded }
}
