import { z } from 'zod'
import { MAX_PAGES } from '../../../shared/limits.ts'
import { PagePath } from '../../../shared/methods/evidence.ts'
import { SecretName } from '../../../shared/methods/secrets.ts'
import { IncludePath, InnerPath, listOf, Pattern, Printable, Steps, Text, Variables } from './fields.ts'
import { DIALECTS, type Translated } from './setup.ts'
import { appPortVariable } from './variables.ts'

export const NATIVE_FILE = '.spinney/worktree.json'
const MAX_APPS = 50
const PORT_RANGE = 'must be from 1 to 65535'

const Port = z.int().min(1, PORT_RANGE).max(65535, PORT_RANGE)
const DotenvName = z.string().regex(/^[\w.-]+$/, 'is not a variable name')
const FilePath = IncludePath.refine((path) => path !== '', 'must name a file')

const Dotenv = z
  .record(FilePath, z.record(DotenvName, z.union([Printable, z.number(), z.boolean()]).transform(String)))
  .nullish()
  .transform((files) => files ?? {})

const Database = z
  .strictObject({
    path: FilePath.optional().describe('An ignored SQLite file. Give this, or `file` and `variable`.'),
    file: FilePath.optional().describe('A dotenv file.'),
    variable: DotenvName.optional().describe('The variable in it that holds the database’s URL or its name.'),
    engine: z.enum(['postgres', 'mysql']).optional().describe('For a variable that holds only a name.'),
  })
  .refine(
    ({ path, file, variable }) => (path ? !file && !variable : Boolean(file && variable)),
    'must have either "path", or both "file" and "variable"',
  )

const Include = z.union([
  IncludePath.transform((path) => ({ path, link: false })),
  z.strictObject({
    path: IncludePath.describe('A path or glob from the root.'),
    link: z.boolean().default(false).describe('Link to the main checkout’s file instead of copying it.'),
  }),
])

export const AppName = Text.refine((name) => /^.{1,60}$/.test(name), 'must be one line of 1 to 60 characters')

const App = z.strictObject({
  name: AppName.describe('It also names the app’s port variable.'),
  steps: Steps.describe('The commands that start it, in one shell.'),
  stop: Steps.describe('Commands that run before its processes are ended.'),
  page: Text.nullish()
    .transform((page) => page || null)
    .describe('The path that the Browser card opens.'),
  port: Port.nullable().default(null).describe('A fixed port. The app then runs in one worktree at a time.'),
  secrets: z
    .array(Text.pipe(SecretName))
    .max(50)
    .optional()
    .describe('Secrets that it gets as variables, once they are granted.'),
  usualPort: Port.optional().describe(
    'Its port outside Spinney. The main checkout keeps it; in a worktree, Node apps that use it get the app’s own.',
  ),
  onRequest: z.boolean().optional().describe('It starts only when it is named.'),
  portless: z.boolean().optional().describe('It opens no port, as a watcher or a queue worker.'),
})

export function checkApps(apps: { name: string }[], context: z.RefinementCtx): void {
  if (apps.length > MAX_APPS) return context.addIssue(`has more than the limit of ${MAX_APPS} apps`)
  // Names in other scripts all become underscores, which is no reason to refuse them.
  const variables = apps.map(({ name }) => (/[^ -~]/.test(name) ? name : appPortVariable(name)))
  const repeat = variables.findIndex((variable, index) => variables.indexOf(variable) < index)
  if (repeat < 0) return
  const message = 'would share its port variable with an earlier app; rename one'
  context.addIssue({ code: 'custom', path: [repeat], message })
}

export const NativeFile = z.strictObject({
  $schema: z.string().optional(),
  include: listOf(Include)
    .transform((includes) => includes.filter(({ path }) => path))
    .describe(
      'Ignored files and folders to bring into each worktree: paths or globs from the root; !glob excludes.',
    ),
  patterns: listOf(Pattern).describe('More ignored files to bring in, in gitignore syntax.'),
  dotenv: Dotenv.describe(
    'By file, the values to write into a worktree’s dotenv files. ${NAME} is expanded.',
  ),
  databases: listOf(Database).describe('The main checkout’s databases, of which each worktree gets a copy.'),
  compose: FilePath.nullable()
    .default(null)
    .describe('A Compose file. Each worktree gets its own project name and published ports.'),
  setup: Steps.describe('Commands that prepare a new worktree: one shell, in order, stopping at a failure.'),
  migrate: Steps.describe('Commands that run after the setup, unless the worktree shares its database.'),
  secrets: listOf(Text.pipe(SecretName)).describe(
    'Secrets that the setup commands get as variables, once they are granted.',
  ),
  run: listOf(App).superRefine(checkApps).describe('The apps. Each gets a port of its own in each worktree.'),
  cleanup: Steps.describe('Commands that run before a worktree is deleted.'),
  checks: Steps.describe('Commands that must pass before a branch lands. `spinney check` runs them too.'),
  tests: listOf(Pattern).describe(
    'Test files beyond those that conventions name, in gitignore syntax. !pattern says that a file is no test.',
  ),
  pages: listOf(Text.pipe(PagePath))
    .refine((pages) => pages.length <= MAX_PAGES, `has more than the limit of ${MAX_PAGES} paths`)
    .describe(
      'More paths for the deep check to capture: /cart, or admin:/users for another app than the first.',
    ),
  env: Variables.describe('Variables for terminals, agents and commands. ${NAME} is expanded.'),
  disposable: listOf(IncludePath).describe(
    'Ignored folders that deleting a worktree may drop, such as `dist`. A bare name counts at any depth.',
  ),
  worktreeDir: Text.nullish()
    .transform((folder) => folder || null)
    .describe('The folder for new worktrees, relative to the main checkout.'),
  oneAtATime: z.boolean().default(false).describe('Only one worktree runs its apps at a time.'),
  ownHost: z.boolean().default(false).describe('Make ${SPINNEY_HOST} the worktree’s own *.localhost name.'),
  rerunAfterUpdate: z
    .boolean()
    .default(true)
    .describe('Run the setup and the migrations again when an update changes dependencies or migrations.'),
  cleanupScratch: z
    .boolean()
    .optional()
    .describe(
      'Also run the clean-up for the scratch worktree of a landing, a deep check or a trial. True, except with a `dialect`.',
    ),
  dialect: z.enum(DIALECTS).nullable().default(null).describe('Also set this tool’s variables.'),
  cwd: InnerPath.default('').describe('Where commands and agents start, relative to the checkout.'),
  prelude: Text.default('').describe('Runs first in the shell of every command.'),
  separateShells: z.boolean().default(false).describe('Give each setup step and check a shell of its own.'),
}) satisfies z.ZodType<Translated>
