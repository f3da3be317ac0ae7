import { z } from 'zod'
import { Done, Id, InProject, InWorktree, Only, type Methods } from '../method.ts'
import { Delivery } from './delivery.ts'
import { Committing, Pushed } from './merge.ts'

export const Landing = z.object({
  worktreeId: Id,
  projectId: Id,
  branch: z.string(),
  base: z.string(),
  /** The commit that was queued. Nothing after it lands. */
  tip: z.string(),
  state: z.enum([
    'queued',
    'testing',
    'waiting',
    'landed',
    'conflict',
    'checks-failed',
    'failed',
    'cancelled',
  ]),
  /** One line: what it does, what it waits for, or how it ended. */
  detail: z.string(),
  /** The end of what the failing checks printed. */
  output: z.string(),
  /** The terminal of the setup or the checks, while they run. */
  terminalId: Id.nullable(),
  /** What the base became. */
  commit: z.string().nullable(),
  /** False if the project has no checks. */
  checked: z.boolean(),
  /** The checks passed on the very commit that the base became. Not so if it had the work already, or a forge merged. */
  passedAsLanded: z.boolean(),
  sentBack: z.boolean(),
  /** For a task with several repositories, whose landing is one: what became of each, in order. */
  members: z
    .array(
      z.object({
        name: z.string(),
        worktreeId: Id,
        projectId: Id,
        base: z.string(),
        /** `skipped`: it has nothing to land, and is only tested. */
        result: z.enum(['landed', 'skipped', 'not-landed']),
        commit: z.string().nullable(),
      }),
    )
    .optional(),
})
export type Landing = z.infer<typeof Landing>

const LandingOptions = Committing.extend({
  squash: z.boolean().default(false).describe('As one commit.'),
  only: Only,
})
export type LandingOptions = z.infer<typeof LandingOptions>

/** `skipped` says why it was left as it is. */
const CatchUp = z.object({ branch: z.string(), skipped: z.string().nullable() })
export type CatchUp = z.infer<typeof CatchUp>

export const landingMethods = {
  'landing.list': {
    description: 'A project’s landing queue, with how each worktree’s last landing ended.',
    input: InProject,
    output: z.array(Landing),
    agents: { projectId: 'own-project' },
  },
  'landing.add': {
    description: 'Queues worktrees in this order. If one is refused, none is queued.',
    input: LandingOptions.extend({
      worktreeIds: z.array(Id).min(1).max(500),
      /** The files that the user looked at. A commit with any others is refused. */
      tree: Id.optional(),
    }),
    output: z.array(Landing),
  },
  'landing.wait': {
    description: 'Streams a landing’s progress, and returns how it ended.',
    input: InWorktree,
    item: Landing,
    output: Landing,
    agents: { worktreeId: 'project-worktree' },
  },
  'landing.request': {
    description:
      'With the user’s approval, tests the worktree’s branch merged onto the base, and lands it if the project’s checks pass. Returns how that ended, with the output of a failure.',
    input: InWorktree.extend(LandingOptions.shape),
    output: Landing,
    agents: { worktreeId: 'own-worktree' },
    tool: 'land_branch',
  },
  'landing.cancel': {
    description: 'Takes a worktree out of the queue and stops its checks, or clears how its landing ended.',
    input: InWorktree,
    output: Done,
  },
  'landing.sendBack': {
    description: 'Gives the conflict, or the output of the failed checks, to the worktree’s agent.',
    input: InWorktree,
    output: Delivery,
  },
  'landing.offers': {
    description: 'What is left to do after a landing on a base: worktrees behind it, and commits to push.',
    input: InProject.extend({ base: z.string().max(4096) }),
    output: z.object({ behind: z.number(), unpushed: z.number() }),
  },
  'landing.updateOthers': {
    description: 'Merges a base into its worktrees, except where that would conflict or disturb an agent.',
    input: InProject.extend({ base: z.string().max(4096) }),
    output: z.array(CatchUp),
  },
  'landing.pushBase': {
    description: 'Pushes a base, never by force.',
    input: InProject.extend({ base: z.string().max(4096) }),
    output: Pushed,
  },
} satisfies Methods
