import type { App, SetupDraft } from '../../../shared/methods/setup.ts'

export const DIALECTS = ['conductor', 'cursor', 'superset', 'emdash', 'worktrunk'] as const
export type Dialect = (typeof DIALECTS)[number]

/** All that `.spinney/worktree.json` can say. Every other tool's file is translated into this. */
export interface SetupContent extends Required<SetupDraft> {
  /** More ignored files to bring in, in gitignore syntax. */
  patterns: string[]
  /** Ignored folders that deleting a worktree may drop. */
  disposable: string[]
  worktreeDir: string | null
  /** The tool whose variables the commands expect. */
  dialect: Dialect | null
  /** Runs first in every shell. */
  prelude: string
  /** Setup steps and checks get a shell each. */
  separateShells: boolean
}

/** What another tool's file says, and what of it was left out. */
export type Translated = Partial<SetupContent> & { warnings?: string[] }

export interface Setup extends SetupContent {
  /** The file it came from, relative to the main checkout; `local` for this machine's copy. */
  source: string | null
  warnings: string[]
  /** The folder for new worktrees, absolute. */
  worktreeDir: string | null
  /** The patterns of `.worktreeinclude`. */
  worktreeInclude: string[]
  /** The repository's file that this machine's copy hides. */
  hides: string | null
  /** The main checkout's text of each script that a step names, by the path that the step uses. */
  scripts: Record<string, string>
}

export const EMPTY_CONTENT: SetupContent = {
  include: [],
  dotenv: {},
  databases: [],
  compose: null,
  setup: [],
  migrate: [],
  secrets: [],
  run: [],
  cleanup: [],
  checks: [],
  tests: [],
  pages: [],
  env: {},
  patterns: [],
  disposable: [],
  worktreeDir: null,
  oneAtATime: false,
  ownHost: false,
  rerunAfterUpdate: true,
  cleanupScratch: true,
  dialect: null,
  cwd: '',
  prelude: '',
  separateShells: false,
}

export const EMPTY_SETUP: Setup = {
  ...EMPTY_CONTENT,
  source: null,
  hides: null,
  warnings: [],
  worktreeInclude: [],
  scripts: {},
}

export function appOf(steps: string[], name: string = 'app'): App[] {
  return steps.length > 0 ? [{ name, steps, stop: [], page: null, port: null }] : []
}

/** Who gets which secrets, one line each. */
export function secretLists({ secrets, run }: Setup): string[] {
  return [
    { label: 'Setup', secrets },
    ...run.map((app) => ({ label: `App ${app.name}`, secrets: app.secrets ?? [] })),
  ]
    .filter((user) => user.secrets.length > 0)
    .map((user) => `${user.label}: ${user.secrets.join(', ')}`)
}

/** Every list of steps, with the name that the user sees. */
export function stepLists(setup: SetupContent): { label: string; steps: string[] }[] {
  return [
    { label: 'Setup', steps: setup.setup },
    { label: 'Migrations', steps: setup.migrate },
    ...setup.run.flatMap(({ name, steps, stop }) => [
      { label: `App ${name}`, steps },
      { label: `Stopping ${name}`, steps: stop },
    ]),
    { label: 'Clean-up', steps: setup.cleanup },
    { label: 'Checks', steps: setup.checks },
  ].filter(({ steps }) => steps.length > 0)
}
