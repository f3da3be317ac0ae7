import { z } from 'zod'
import { AgentChoice } from '../../../shared/methods/programs.ts'
import { encode, type RecordFormat, type Store } from '../../platform/store/index.ts'

/** Written before the steps it describes, and kept until the worktree is ready. */
const Intent = z.object({
  /** Null for no agent. */
  agent: AgentChoice.nullable(),
  /** Where this attempt makes the branch; null if the branch was there before. */
  madeBranchAt: z.string().nullable(),
  /** This attempt has begun to make the folder. */
  madeFolder: z.boolean(),
  lockfilesChanged: z.boolean(),
  /** It failed and was handed to the user, or its whole bundle has its files. So it is never taken back. */
  kept: z.boolean(),
  /** It came back from the trash. */
  restored: z.boolean().optional(),
  /** Holds copies of the files that the commands under way might replace. */
  protectedIn: z.string().optional(),
  /** The commit that is being checked out. */
  checksOut: z.string().optional(),
  /** Its submodules and post-checkout hook have yet to run to their end. */
  incomplete: z.boolean().optional(),
  /** It was given the main checkout's uncommitted changes. */
  carried: z.boolean().optional(),
  /** The member of its bundle that gets the agent, once all are ready. */
  agentIn: z.string().optional(),
  /** Nobody waits for it to be ready, so only a failure is announced. */
  quiet: z.boolean().optional(),
})
export type Intent = z.infer<typeof Intent>

/** A scratch checkout's holds only what was set. */
const RECORD: RecordFormat<Partial<Intent>> = {
  what: 'a worktree that is being made',
  schema: Intent.partial(),
}

export const NEW_INTENT: Intent = {
  agent: null,
  madeBranchAt: null,
  madeFolder: false,
  lockfilesChanged: true,
  kept: false,
}

export function readIntent(store: Store, worktreeId: string): Intent | undefined {
  const row = store.get<{ intent: string }>('SELECT intent FROM creations WHERE worktreeId = ?', worktreeId)
  const intent = store.read(RECORD, row?.intent)
  return intent && { ...NEW_INTENT, ...intent }
}

export function writeIntent(store: Store, worktreeId: string, changes: Partial<Intent>): void {
  store.run(
    'REPLACE INTO creations VALUES (?, ?)',
    worktreeId,
    encode(RECORD, { ...readIntent(store, worktreeId), ...changes }),
  )
}

export function clearIntent(store: Store, worktreeId: string): void {
  store.run('DELETE FROM creations WHERE worktreeId = ?', worktreeId)
}

export function unfinishedCreations(store: Store): string[] {
  return store
    .all<{ worktreeId: string }>('SELECT worktreeId FROM creations')
    .map(({ worktreeId }) => worktreeId)
}
