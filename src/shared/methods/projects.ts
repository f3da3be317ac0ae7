import { z } from 'zod'
import { Done, Id, InProject, Nothing, Word, type Methods } from '../method.ts'

export const Project = z.object({
  id: Id,
  name: z.string(),
  /** The main checkout. */
  path: z.string(),
  /** The Git folder that all its worktrees share; it identifies the repository. */
  commonDir: z.string(),
  /** The folder was moved or deleted. */
  missing: z.boolean(),
})
export type Project = z.infer<typeof Project>

export const projectMethods = {
  'projects.list': { description: 'Every project.', input: Nothing, output: z.array(Project) },
  'projects.add': {
    description: 'The project of the repository that holds a folder; it is added on first use.',
    input: z.object({ path: Word }),
    output: Project,
    agents: { path: 'project-folder' },
  },
  'projects.clone': {
    description: 'Clones a repository into a new folder inside `parent`, and adds it.',
    input: z.object({ url: Word.min(1), parent: Word }),
    output: Project,
  },
  'folders.list': {
    description: 'The folders in a folder of the host’s machine. A path starts from the home folder.',
    input: z.object({ path: Word }),
    output: z.object({
      path: z.string(),
      parent: z.string().nullable(),
      isRepository: z.boolean(),
      folders: z.array(z.object({ name: z.string(), path: z.string(), isRepository: z.boolean() })),
      /** How many more there are. */
      leftOut: z.number(),
    }),
  },
  'projects.relink': {
    description:
      'After `repository-moved`: takes the project, with its worktrees, plans and trash, to the repository’s new place.',
    input: z.object({
      path: Word,
      asNew: z.boolean().default(false).describe('It is a copy: add it as a project of its own.'),
    }),
    output: Project,
  },
  'projects.remove': {
    description:
      'Takes a project off the rail. No file or branch changes, and adding it again brings its worktrees back.',
    input: InProject,
    output: Done,
  },
  'projects.branches': {
    description: 'Local and remote branches, newest first, and the default base.',
    input: InProject,
    output: z.object({
      defaultBase: z.string(),
      branches: z.array(z.object({ name: z.string(), local: z.boolean(), checkedOut: z.boolean() })),
    }),
  },
} satisfies Methods
