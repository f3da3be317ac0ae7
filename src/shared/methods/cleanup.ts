import { z } from 'zod'
import { Done, Id, InProject, InWorktree, Only, withMembers, Word, type Methods } from '../method.ts'
import { Worktree } from './worktrees.ts'

const Proof = z.object({
  verdict: z.enum(['held', 'not-held', 'unknown']),
  reason: z.string(),
  /** How it came to be held. */
  how: z.enum(['ancestor', 'empty', 'rewritten', 'forge']).optional(),
})
export type Proof = z.infer<typeof Proof>

/** Something that keeps a worktree from being deleted. */
const Finding = z.object({
  kind: z.enum([
    'uncommitted',
    'hidden-edits',
    'detached',
    'operation',
    'nested',
    'submodule',
    'ignored',
    'drafts',
    'process',
  ]),
  text: z.string(),
  /** A forced deletion keeps it, or ends it if it is a process, and goes on; otherwise it blocks that too. */
  savable: z.boolean(),
})
export type Finding = z.infer<typeof Finding>

const Assessment = z.object({
  worktreeId: Id,
  /** Why it looks done; null while it is in use. */
  reason: z.enum(['merged', 'no-commits', 'idle']).nullable(),
  /** Why it cannot be deleted at all; null if it can. */
  refusal: z.string().nullable(),
  /** Null when it is on no branch. */
  proof: Proof.nullable(),
  /** When someone last committed or checked out there. */
  lastActivity: z.number(),
})
export type Assessment = z.infer<typeof Assessment>

const Removal = z.object({
  /** What `cleanup.restore` takes. */
  id: Id,
  branchDeleted: z.boolean(),
  remoteDeleted: z.boolean(),
  /** Why a branch stayed. */
  notes: z.array(z.string()),
})
export type Removal = z.infer<typeof Removal>

const TrashEntry = z.object({
  id: Id,
  projectId: Id,
  branch: z.string().nullable(),
  title: z.string(),
  deletedAt: z.iso.datetime(),
  expiresAt: z.iso.datetime(),
  /** What it takes on disk; null until what can be made again has been dropped. */
  bytes: z.number().nullable(),
  /** The repositories of a task that were deleted together, and come back together. */
  members: z.array(z.string()).optional(),
  projectIds: z.array(Id).optional(),
})
export type TrashEntry = z.infer<typeof TrashEntry>

export const RemovalRequest = InWorktree.extend({
  force: z.boolean().default(false).describe('Save unsaved work in the trash and go on. The user’s alone.'),
  remote: z.boolean().default(false).describe('Delete the remote branch too, if the remote base holds it.'),
  skipCleanup: z.boolean().default(false).describe('Do not run the clean-up steps. The user’s alone.'),
  /** This process and the shell it runs in may have their folder in the worktree. */
  callerPid: z.number().int().optional(),
  only: Only,
})
export type RemovalRequest = z.infer<typeof RemovalRequest>

export const cleanupMethods = {
  'cleanup.assess': {
    unhurried: true,
    description: "Which of a project's worktrees look done, and what would become of their branches.",
    input: InProject.extend({ fetch: z.boolean().default(false) }),
    output: z.array(Assessment),
    agents: { projectId: 'own-project' },
  },
  'cleanup.proof': {
    description: "Whether the base holds all of a branch's changes.",
    input: InProject.extend({ branch: Word, base: Word.optional() }),
    output: Proof,
    agents: { projectId: 'own-project' },
  },
  'cleanup.remove': {
    description:
      'Deletes a worktree, restorably. Fails with `unsaved-work` if anything in it exists nowhere else.',
    input: RemovalRequest,
    output: withMembers(Removal),
    agents: { worktreeId: 'own-worktree', force: 'user-only', skipCleanup: 'user-only' },
  },
  'contents.unsaved': {
    unhurried: true,
    description: 'What in a worktree would block its deletion.',
    input: InWorktree.extend({ only: Only }),
    output: z.array(Finding),
    agents: { worktreeId: 'project-worktree' },
  },
  'sizes.worktree': {
    unhurried: true,
    description: "A worktree's size on disk, and whether it shares blocks with other folders.",
    input: InWorktree,
    output: z.object({ bytes: z.number(), shared: z.boolean() }),
    agents: { worktreeId: 'project-worktree' },
  },
  'trash.list': {
    description: 'Deleted worktrees that can be restored, newest first.',
    input: InProject.partial(),
    output: z.array(TrashEntry),
    agents: { projectId: 'own-project' },
  },
  'trash.restore': {
    description: 'Brings a deleted worktree back, with its branch, commits and files.',
    input: z.object({ id: Id, only: Only }),
    item: Worktree,
    output: Worktree,
  },
  'trash.drop': {
    description: 'Deletes an entry of the trash for good.',
    input: z.object({ id: Id }),
    output: Done,
  },
} satisfies Methods
