// Tasks with several repositories. The methods that act on all of a task's members are with their features.
import { z } from 'zod'
import { MAX_MEMBERS } from '../limits.ts'
import { Done, Id, InWorktree, Nothing, Word, type Methods } from '../method.ts'
import { Project } from './projects.ts'
import { CommitMessage } from './review.ts'
import { NewMember, Worktree } from './worktrees.ts'

/** Repositories that are often worked on together. */
export const RepositorySet = z.object({
  name: z.string().trim().min(1).max(80),
  /** In the order in which they land. */
  members: z.array(NewMember).min(2).max(MAX_MEMBERS),
  /** It was made from a folder that holds them all, so a new task in one of them starts with it. */
  usual: z.boolean().default(false),
})
export type RepositorySet = z.infer<typeof RepositorySet>

export const setMethods = {
  'sets.list': {
    description: 'The saved sets of repositories.',
    input: Nothing,
    output: z.array(RepositorySet),
  },
  'sets.save': {
    description: 'Saves a set of repositories, in place of any with that name.',
    input: RepositorySet,
    output: Done,
  },
  'sets.remove': {
    description: 'Forgets a set. No project or worktree changes.',
    input: z.object({ name: Word }),
    output: Done,
  },
  'sets.addFolder': {
    description: 'Adds each repository in a plain folder as a project, and saves them as a set.',
    input: z.object({ path: Word }),
    output: z.object({ name: z.string(), projects: z.array(Project) }),
  },
} satisfies Methods

export const memberMethods = {
  'members.add': {
    description:
      'Adds another of the user’s repositories to this task, in a worktree beside this one. An agent needs the user’s approval.',
    input: InWorktree.extend({
      project: Word.min(1).describe('The repository’s folder name, or its path.'),
      readOnly: z.boolean().default(false).describe('Only to read it and run it.'),
      reason: z.string().max(2000).default('').describe('Why the task needs it. The user reads this.'),
    }),
    item: Worktree,
    output: Worktree,
    agents: { worktreeId: 'own-worktree' },
    tool: 'add_repository',
  },
  'members.update': {
    description: 'Makes one of a task’s repositories read-only, or no longer so.',
    input: InWorktree.extend({ readOnly: z.boolean() }),
    output: Done,
  },
  'members.order': {
    description: 'Sets the order in which a task’s repositories land. Those that are not named follow.',
    input: InWorktree.extend({ names: z.array(Word).min(1).max(MAX_MEMBERS) }),
    output: Done,
  },
  'members.commit': {
    description: 'Commits in each of a task’s repositories, with one message.',
    input: InWorktree.extend({
      message: CommitMessage,
      shown: z
        .record(Id, Id)
        .describe('By worktree id, the digest of its changes. Only these are committed.'),
    }),
    output: Done,
  },
} satisfies Methods
