import { z } from 'zod'
import { Done, Id, InProject, Word, type Methods } from '../method.ts'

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
  /** The port that it takes outside Spinney, and so in the main checkout. */
  usualPort: z.number().optional(),
  /** It starts only when it is named. */
  onRequest: z.boolean().optional(),
  /** It opens no port, as a watcher or a queue worker. */
  portless: z.boolean().optional(),
})
export type App = z.infer<typeof App>

/** An SQLite file by its `path`, or the `variable` of a dotenv `file` that names a database. */
export const Database = z.object({
  path: z.string().optional(),
  file: z.string().optional(),
  variable: z.string().optional(),
  engine: z.enum(['postgres', 'mysql']).optional(),
})
export type Database = z.infer<typeof Database>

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
  // Saving keeps what the setup has for any of these that is left out.
  dotenv: z.record(z.string(), z.record(z.string(), z.string())).optional(),
  databases: z.array(Database).optional(),
  migrate: z.array(z.string()).optional(),
  tests: z.array(z.string()).optional(),
  pages: z.array(z.string()).optional(),
  compose: z.string().nullable().optional(),
  cwd: z.string().optional(),
  oneAtATime: z.boolean().optional(),
  ownHost: z.boolean().optional(),
  rerunAfterUpdate: z.boolean().optional(),
  cleanupScratch: z.boolean().optional(),
})
export type SetupDraft = z.infer<typeof SetupDraft>

const Proposal = z.object({
  draft: SetupDraft,
  /** What worktrees will still share, and what else the user should know. */
  notes: z.array(z.string()),
})
export type Proposal = z.infer<typeof Proposal>

const Trial = z.object({
  ok: z.boolean(),
  steps: z.array(z.object({ name: z.string(), ok: z.boolean(), detail: z.string() })),
})
export type Trial = z.infer<typeof Trial>

const TrialProgress = Trial.extend({ now: z.string(), terminalId: Id.nullable() })
export type TrialProgress = z.infer<typeof TrialProgress>

const Replacement = z.object({
  /** The file that the team's setup comes from today, if any. */
  file: z.string().nullable(),
  /** That setup in Spinney's format, and what would take its place. */
  before: z.string(),
  after: z.string(),
})
export type Replacement = z.infer<typeof Replacement>

const SetupView = SetupDraft.extend({
  /** The file it came from, relative to the main checkout; `local` for this machine's copy; null for none. */
  source: z.string().nullable(),
  /** The repository's file that this machine's copy hides. */
  hides: z.string().nullable(),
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
    agents: { projectId: 'own-project' },
  },
  'setup.trust': {
    description: 'Approves the setup that was shown. Fails with `setup-changed` if it has changed since.',
    input: InProject.extend({ digest: Word }),
    output: Done,
  },
  'setup.propose': {
    description: 'A setup worked out from the manifests, scripts and ignored files of the main checkout.',
    input: InProject,
    output: Proposal,
  },
  'setup.verify': {
    description: 'Prepares two scratch worktrees, runs the apps in both at once, and the checks in one.',
    /** By default, the setup in force. */
    input: InProject.extend({ draft: SetupDraft.optional() }),
    item: TrialProgress,
    output: Trial,
  },
  'setup.replacement': {
    description: 'What saving a draft in the repository would replace.',
    input: InProject.extend({ draft: SetupDraft }),
    output: Replacement,
  },
  'setup.adopt': {
    description:
      'Makes a draft this machine’s whole setup. Returns the file that keeps a different one that it replaced.',
    input: InProject.extend({ draft: SetupDraft }),
    output: z.string().nullable(),
  },
  'setup.save': {
    description: 'Saves and approves a setup, on this machine or in `.spinney/worktree.json`.',
    input: InProject.extend({
      draft: SetupDraft,
      where: z.enum(['local', 'repository']),
      /** The `before` that the user was shown. If the repository's setup is another by now, nothing is saved. */
      replaces: z.string().optional(),
    }),
    output: SetupView,
  },
  'setup.forgetLocal': {
    description: "Drops this machine's copy, so that the repository's file applies again.",
    input: InProject,
    output: Done,
  },
} satisfies Methods
