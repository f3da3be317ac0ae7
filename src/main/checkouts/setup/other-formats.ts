// Other tools' setup files, each as a schema that translates into Spinney's own shape.
import { posix } from 'node:path'
import { z } from 'zod'
import { conductorJson, conductorToml } from './conductor-format.ts'
import { IncludePath, InnerPath, leavesRepository, listOf, Steps, Text } from './fields.ts'
import { stepForScript } from './named-scripts.ts'
import { NativeFile } from './native-format.ts'
import { appOf, type Translated } from './setup.ts'
import { worktrunk } from './worktrunk-format.ts'

export interface Format {
  file: string
  /** `exists` tells whether the main checkout has a file. */
  schema: (exists: (file: string) => boolean) => z.ZodType<Translated>
  /** Files that make this the setup even when `file` is not there. */
  alsoBy?: string[]
  /** One person's file of the same form, whose keys win. */
  personal?: string
}

const SUPERSET_KEYS = ['setup', 'run', 'teardown'] as const

const Copies = listOf(IncludePath).transform((paths) => paths.map((path) => ({ path, link: false })))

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
  {
    file: '.conductor/settings.toml',
    schema: () => conductorToml,
    personal: '.conductor/settings.local.toml',
  },
  { file: 'conductor.json', schema: () => conductorJson },
  { file: '.cursor/worktrees.json', schema: cursor },
  {
    file: '.superset/config.json',
    schema: superset,
    alsoBy: SUPERSET_KEYS.map((key) => `.superset/${key}.sh`),
  },
  { file: '.emdash.json', schema: () => emdash },
  { file: '.trellis/worktree.yaml', schema: () => trellis },
  { file: '.config/wt.toml', schema: worktrunk },
]
