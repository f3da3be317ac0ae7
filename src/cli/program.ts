/// <reference types="vite/types/importMeta.d.ts" />
import { Command } from 'commander'
import { version } from '../../package.json'
import { Context, type Register } from './context.ts'
import { EXAMPLES } from './examples.ts'

/** They are about this machine, whatever `--on` says. */
const ONLY_HERE = ['remote', 'completion', 'complete', 'shell-init', 'cd']

/** Every command below this one, each with the words that reach it. */
export function commandsBelow(parent: Command, words: string[] = []): [string, Command][] {
  return parent.commands.flatMap((command): [string, Command][] => {
    const path = [...words, command.name()]
    return [[path.join(' '), command], ...commandsBelow(command, path)]
  })
}

export function createProgram(): { program: Command; context: Context } {
  const program = new Command('spinney')
    .description('Run many AI coding agents at once, each in its own Git worktree.')
    .version(version)
    .option('-C <dir>', 'the repository; by default, that of the current folder')
    .option('--on <name>', 'the other machine to run it on; -C is then a path there')
    .option('--json', 'print one JSON value')
    .configureHelp({ showGlobalOptions: true, sortSubcommands: true })
    .configureOutput({ outputError: () => {} })
    .exitOverride()
  const context = new Context(program)
  program.hook('preAction', (_program, command) => {
    const name = (command.parent === program ? command : command.parent)?.name() ?? ''
    if (context.machine === undefined || ONLY_HERE.includes(name)) return undefined
    return context.reach(context.machine, { isPatient: name === 'attach' })
  })
  for (const register of Object.values(
    import.meta.glob<Register>('./commands/*.ts', { eager: true, import: 'register' }),
  ))
    register(program, context)
  for (const [path, command] of commandsBelow(program)) {
    const examples = EXAMPLES[path]
    if (examples)
      command.addHelpText('after', `\nExamples:\n${examples.map((example) => `  ${example}`).join('\n')}`)
  }
  // Last, or every command would inherit it. A mistyped command is then named, with or without arguments.
  program.allowExcessArguments()
  return { program, context }
}
