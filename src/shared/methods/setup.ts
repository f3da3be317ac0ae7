import { z } from 'zod'
import { Done, InProject, Word, type Methods } from '../method.ts'

const Include = z.object({ path: z.string(), link: z.boolean() })

const App = z.object({
  name: z.string(),
  steps: z.array(z.string()),
  stop: z.array(z.string()),
  /** The path that the Browser card opens. */
  page: z.string().nullable(),
  /** A fixed port; the app then runs in one worktree at a time. */
  port: z.number().nullable(),
  secrets: z.array(z.string()).optional(),
})
export type App = z.infer<typeof App>

/** What the setup editor edits. */
export const SetupDraft = z.object({
  include: z.array(Include),
  setup: z.array(z.string()),
  /** Those that the setup commands get. */
  secrets: z.array(z.string()).optional(),
  run: z.array(App),
  cleanup: z.array(z.string()),
  checks: z.array(z.string()),
  env: z.record(z.string(), z.string()),
})
export type SetupDraft = z.infer<typeof SetupDraft>

const SetupView = SetupDraft.extend({
  /** The file it came from, relative to the main checkout; `local` for this machine's copy; null for none. */
  source: z.string().nullable(),
  /** More includes in gitignore syntax, as from `.worktreeinclude`. Saving keeps them. */
  patterns: z.array(z.string()),
  warnings: z.array(z.string()),
  /** All that runs or sets variables, as the user must see it before approving. */
  approval: z.array(z.object({ label: z.string(), text: z.string() })),
  digest: z.string(),
  trusted: z.boolean(),
})
export type SetupView = z.infer<typeof SetupView>

export const setupMethods = {
  'setup.show': {
    description: "The project's setup.",
    input: InProject,
    output: SetupView,
    agents: 'project',
  },
  'setup.trust': {
    description: 'Approves the setup that was shown. Fails with `setup-changed` if it has changed since.',
    input: InProject.extend({ digest: Word }),
    output: Done,
  },
  'setup.propose': {
    description: 'A setup worked out from the lockfiles, scripts and ignored folders of the main checkout.',
    input: InProject,
    output: SetupDraft,
  },
  'setup.save': {
    description: 'Saves and approves a setup, on this machine or in `.spinney/worktree.json`.',
    input: InProject.extend({ draft: SetupDraft, where: z.enum(['local', 'repository']) }),
    output: SetupView,
  },
  'setup.forgetLocal': {
    description: "Drops this machine's copy, so that the repository's file applies again.",
    input: InProject,
    output: Done,
  },
} satisfies Methods
