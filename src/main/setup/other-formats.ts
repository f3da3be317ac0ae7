// Other tools' setup files, each as a schema that translates into Spinney's own shape.
import { posix } from 'node:path'
import { z } from 'zod'
import type { App } from '../../shared/methods/setup.ts'
import {
  IncludePath,
  InnerPath,
  leavesRepository,
  listOf,
  Pattern,
  patternsOf,
  Steps,
  Text,
  Variables,
} from './fields.ts'
import { AppName, checkApps, NativeFile } from './native-format.ts'
import { stepForScript } from './named-scripts.ts'
import type { SetupContent } from './setup.ts'

export interface Format {
  file: string
  /** `exists` tells whether the main checkout has a file. */
  schema: (exists: (file: string) => boolean) => z.ZodType<Partial<SetupContent>>
  /** Files that make this the setup even when `file` is not there. */
  alsoBy?: string[]
}

const SUPERSET_KEYS = ['setup', 'run', 'teardown'] as const

function appOf(steps: string[], name: string = 'app'): App[] {
  return steps.length > 0 ? [{ name, steps, stop: [], page: null, port: null }] : []
}

const Copies = listOf(IncludePath).transform((paths) => paths.map((path) => ({ path, link: false })))
const RunsAlone = Text.transform((mode) => mode.toLowerCase() || 'concurrent')
  .pipe(z.enum(['concurrent', 'nonconcurrent']))
  .nullish()
  .transform((mode) => mode === 'nonconcurrent')

const ConductorRun = z.union([
  z
    .record(AppName, z.strictObject({ command: Steps }))
    .transform((apps) => Object.entries(apps).flatMap(([name, { command }]) => appOf(command, name)))
    .superRefine(checkApps),
  Steps.transform((steps) => appOf(steps)),
])

const conductorToml = z
  .strictObject({
    file_include_globs: Pattern.default(''),
    scripts: z
      .strictObject({ setup: Steps, archive: Steps, run: ConductorRun.default([]), run_mode: RunsAlone })
      .prefault({}),
    // Its sub-tables hold the variables for one kind of workspace, and a worktree is the local kind.
    environment_variables: z
      .preprocess((table: unknown) => {
        if (typeof table !== 'object' || table === null) return table
        const shared = Object.entries(table).filter(([, value]) => typeof value !== 'object')
        const local: unknown = Reflect.get(table, 'local')
        return { ...Object.fromEntries(shared), ...(typeof local === 'object' && local) }
      }, Variables)
      .default({}),
  })
  .transform(({ file_include_globs, scripts, environment_variables }) => ({
    dialect: 'conductor' as const,
    patterns: patternsOf(file_include_globs),
    setup: scripts.setup,
    run: scripts.run,
    cleanup: scripts.archive,
    oneAtATime: scripts.run_mode,
    env: environment_variables,
  }))

const conductorJson = z
  .strictObject({
    scripts: z.strictObject({ setup: Steps, run: Steps, archive: Steps }).nullish(),
    runScriptMode: RunsAlone,
  })
  .transform(({ scripts, runScriptMode }) => ({
    dialect: 'conductor' as const,
    setup: scripts?.setup ?? [],
    run: appOf(scripts?.run ?? []),
    cleanup: scripts?.archive ?? [],
    oneAtATime: runScriptMode,
  }))

const cursor: Format['schema'] = (exists) => {
  const Script = Text.transform(
    (path) => path && (posix.isAbsolute(path) ? path : posix.join('.cursor', path)),
  )
    .refine((path) => !leavesRepository(path), { error: 'leaves the repository', abort: true })
    .refine((path) => !path || exists(path), {
      error: ({ input }) => `names ${String(input)}, which is not there`,
    })
    .transform((path) => (path ? [stepForScript(path)] : []))
  const Used = z.union([Script, listOf(Text)]).optional()
  const onWindows = process.platform === 'win32'
  return z
    .strictObject({
      'setup-worktree': Used,
      'setup-worktree-unix': onWindows ? Steps : Used,
      'setup-worktree-windows': onWindows ? Used : Steps,
    })
    .transform((keys) => {
      const own = keys[onWindows ? 'setup-worktree-windows' : 'setup-worktree-unix']
      return { dialect: 'cursor' as const, setup: own?.length ? own : (keys['setup-worktree'] ?? []) }
    })
}

const superset: Format['schema'] = (exists) => {
  const Given = z.union([z.null(), Steps]).optional()
  return z
    .strictObject({ setup: Given, run: Given, teardown: Given, cwd: InnerPath.nullish() })
    .transform((keys) => {
      const cwd = keys.cwd ?? ''
      const [setup = [], run = [], cleanup = []] = SUPERSET_KEYS.map((key) => {
        const script = `.superset/${key}.sh`
        return keys[key] ?? (exists(script) ? [stepForScript(posix.relative(`/${cwd}`, `/${script}`))] : [])
      })
      return { dialect: 'superset' as const, cwd, setup, run: appOf(run), cleanup }
    })
}

const emdash = z
  .strictObject({
    preservePatterns: Copies,
    shellSetup: Steps,
    scripts: z.strictObject({ prepare: Steps, setup: Steps, run: Steps, teardown: Steps }).nullish(),
  })
  .transform(({ preservePatterns, shellSetup, scripts }) => ({
    dialect: 'emdash' as const,
    include: preservePatterns,
    prelude: shellSetup.join('\n'),
    setup: [...(scripts?.prepare ?? []), ...(scripts?.setup ?? [])],
    run: appOf(scripts?.run ?? []),
    cleanup: scripts?.teardown ?? [],
  }))

/** YAML reads the commands `true` and `false` as booleans. */
const YamlSteps = z
  .preprocess(
    (steps: unknown) =>
      Array.isArray(steps)
        ? steps.map((step: unknown) => (typeof step === 'boolean' ? String(step) : step))
        : steps,
    Steps,
  )
  .default([])

const trellis = z
  .strictObject({ worktree_dir: Text.nullish(), copy: Copies, post_create: YamlSteps, verify: YamlSteps })
  .transform(({ worktree_dir, copy, post_create, verify }) => ({
    worktreeDir: worktree_dir || null,
    include: copy,
    setup: post_create,
    checks: verify,
    separateShells: true,
  }))

/** In order of precedence. */
export const OTHER_FORMATS: Format[] = [
  { file: '.offsite/worktree.json', schema: () => NativeFile },
  { file: '.conductor/settings.toml', schema: () => conductorToml },
  { file: 'conductor.json', schema: () => conductorJson },
  { file: '.cursor/worktrees.json', schema: cursor },
  {
    file: '.superset/config.json',
    schema: superset,
    alsoBy: SUPERSET_KEYS.map((key) => `.superset/${key}.sh`),
  },
  { file: '.emdash.json', schema: () => emdash },
  { file: '.trellis/worktree.yaml', schema: () => trellis },
]
