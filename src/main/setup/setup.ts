import type { SetupDraft } from '../../shared/methods/setup.ts'

export const DIALECTS = ['conductor', 'cursor', 'superset', 'emdash'] as const
export type Dialect = (typeof DIALECTS)[number]

/** All that `.spinney/worktree.json` can say. Every other tool's file is translated into this. */
export interface SetupContent extends SetupDraft {
  secrets: string[]
  /** More ignored files to bring in, in gitignore syntax. */
  patterns: string[]
  /** Ignored folders that deleting a worktree may drop. */
  disposable: string[]
  worktreeDir: string | null
  /** Only one worktree runs its apps at a time. */
  oneAtATime: boolean
  /** The tool whose variables the commands expect. */
  dialect: Dialect | null
  /** Where commands start, relative to the checkout. */
  cwd: string
  /** Runs first in every shell. */
  prelude: string
  /** Setup steps and checks get a shell each. */
  separateShells: boolean
}

export interface Setup extends SetupContent {
  /** The file it came from, relative to the main checkout; `local` for this machine's copy. */
  source: string | null
  warnings: string[]
  /** The folder for new worktrees, absolute. */
  worktreeDir: string | null
  /** The patterns of `.worktreeinclude`. */
  worktreeInclude: string[]
  /** The main checkout's text of each script that a step names, by the path that the step uses. */
  scripts: Record<string, string>
}

export const EMPTY_CONTENT: SetupContent = {
  include: [],
  setup: [],
  secrets: [],
  run: [],
  cleanup: [],
  checks: [],
  env: {},
  patterns: [],
  disposable: [],
  worktreeDir: null,
  oneAtATime: false,
  dialect: null,
  cwd: '',
  prelude: '',
  separateShells: false,
}

export const EMPTY_SETUP: Setup = {
  ...EMPTY_CONTENT,
  source: null,
  warnings: [],
  worktreeInclude: [],
  scripts: {},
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
export function stepLists(setup: SetupDraft): { label: string; steps: string[] }[] {
  return [
    { label: 'Setup', steps: setup.setup },
    ...setup.run.flatMap(({ name, steps, stop }) => [
      { label: `App ${name}`, steps },
      { label: `Stopping ${name}`, steps: stop },
    ]),
    { label: 'Clean-up', steps: setup.cleanup },
    { label: 'Checks', steps: setup.checks },
  ].filter(({ steps }) => steps.length > 0)
}
