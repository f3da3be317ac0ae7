// Conductor's two setup files, as schemas that translate into Spinney's own shape.
import { z } from 'zod'
import type { App } from '../../../shared/methods/setup.ts'
import { InnerPath, listOf, Pattern, patternsOf, Steps, Text, Variables } from './fields.ts'
import { AppName, checkApps } from './native-format.ts'
import { appOf } from './setup.ts'
import { shellWord } from './shell-text.ts'

const RunsAlone = Text.transform((mode) => mode.toLowerCase() || 'concurrent')
  .pipe(z.enum(['concurrent', 'nonconcurrent']))
  .nullish()
  .transform((mode) => mode === 'nonconcurrent')

const Action = z.strictObject({
  command: Steps,
  args: listOf(Text),
  options: z.strictObject({ cwd: InnerPath.default('') }).prefault({}),
  default: z.boolean().default(false),
  available_in: z.union([Text.transform((place) => [place]), listOf(Text)]).default(['local']),
})
type Action = z.infer<typeof Action>

function stepsOf({ command, args, options: { cwd } }: Action): string[] {
  const last = command.at(-1)
  if (last === undefined) return []
  const move = cwd && cwd !== '.' ? [`cd ${shellWord(`./${cwd}`)}`] : []
  return [...move, ...command.slice(0, -1), [last, ...args.map(shellWord)].join(' ')]
}

/** The actions are alternatives, so where one is the default the others wait to be asked for. */
function appsOf(table: Record<string, Action>): App[] {
  const actions = Object.entries(table).filter(([, { available_in }]) => available_in.includes('local'))
  const hasDefault = actions.some(([, action]) => action.default)
  return actions.flatMap(([name, action]) =>
    appOf(stepsOf(action), name).map((app) =>
      hasDefault && !action.default ? { ...app, onRequest: true } : app,
    ),
  )
}

const Run = z.union([
  z.record(AppName, Action).transform(appsOf).superRefine(checkApps),
  Steps.transform((steps) => appOf(steps)),
])

export const conductorToml = z
  .strictObject({
    file_include_globs: Pattern.default(''),
    scripts: z
      .strictObject({ setup: Steps, archive: Steps, run: Run.default([]), run_mode: RunsAlone })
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

export const conductorJson = z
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
