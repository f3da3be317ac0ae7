import type { SetupDraft } from '../../../shared/methods/setup.ts'

export interface DotenvRow {
  file: string
  name: string
  value: string
}

/** Variables are rows here, since two may have one name while the user types. */
export type SetupForm = Omit<Required<SetupDraft>, 'env' | 'dotenv' | 'compose'> & {
  env: [string, string][]
  dotenv: DotenvRow[]
  compose: string
}

export const BLANK_DRAFT: SetupDraft = { include: [], setup: [], run: [], cleanup: [], checks: [], env: {} }

const filled = (commands: string[] = []): string[] => commands.filter((command) => command.trim())

export function toForm(draft: SetupDraft): SetupForm {
  const {
    include,
    setup,
    run,
    cleanup,
    checks,
    env,
    secrets = [],
    migrate = [],
    tests = [],
    pages = [],
    databases = [],
    dotenv = {},
  } = draft
  const {
    cwd = '',
    oneAtATime = false,
    ownHost = false,
    rerunAfterUpdate = true,
    cleanupScratch = true,
  } = draft
  return {
    ...{ include, setup, run, cleanup, checks, secrets, migrate, databases, tests, pages },
    ...{ cwd, oneAtATime, ownHost, rerunAfterUpdate, cleanupScratch },
    compose: draft.compose ?? '',
    env: Object.entries(env),
    dotenv: Object.entries(dotenv).flatMap(([file, values]) =>
      Object.entries(values).map(([name, value]) => ({ file, name, value })),
    ),
  }
}

/** Without the rows that were left blank. */
export function toDraft(form: SetupForm): SetupDraft {
  const dotenv: NonNullable<SetupDraft['dotenv']> = {}
  for (const { file, name, value } of form.dotenv)
    if (name || value) dotenv[file] = { ...dotenv[file], [name]: value }
  return {
    ...form,
    include: form.include.filter(({ path }) => path.trim()),
    dotenv,
    databases: form.databases.filter(({ path, variable }) => path?.trim() || variable),
    compose: form.compose.trim() || null,
    setup: filled(form.setup),
    migrate: filled(form.migrate),
    secrets: filled(form.secrets),
    run: form.run
      .map((app) => ({
        ...app,
        steps: filled(app.steps),
        stop: filled(app.stop),
        secrets: filled(app.secrets),
      }))
      .filter(({ name, steps }) => name || steps.length > 0),
    cleanup: filled(form.cleanup),
    checks: filled(form.checks),
    tests: filled(form.tests),
    pages: filled(form.pages),
    env: Object.fromEntries(form.env.filter(([name, value]) => name || value)),
  }
}
