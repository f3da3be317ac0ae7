// Getting into a checkout from an ordinary shell.
import { Argument } from 'commander'
import { SpinneyError } from '../../shared/errors.ts'
import type { Register } from '../context.ts'
import { safe } from '../format.ts'
import { runAttached } from '../run-attached.ts'

const WORKTREE_HELP = 'a worktree’s branch or path'

const POSIX_FUNCTION = `spinney() {
  if [ "$1" = cd ]; then
    shift
    local folder
    folder=$(command spinney path "$@") && builtin cd -- "$folder"
  else
    command spinney "$@"
  fi
}`
const SHELL_FUNCTIONS: Record<string, string> = {
  bash: POSIX_FUNCTION,
  zsh: POSIX_FUNCTION,
  fish: `function spinney
  if test "$argv[1]" = cd
    set -l folder (command spinney path $argv[2..]); and cd $folder
  else
    command spinney $argv
  end
end`,
  powershell: `function spinney {
  $program = Get-Command spinney -CommandType Application | Select-Object -First 1
  if ($args[0] -ne 'cd') { return & $program @args }
  $folder = & $program path @($args | Select-Object -Skip 1)
  if ($LASTEXITCODE -eq 0) { Set-Location -LiteralPath $folder }
}`,
}

export const register: Register = (program, context) => {
  program
    .command('exec')
    .description('run a command in a checkout, with that checkout’s variables')
    .argument('<wt>', WORKTREE_HELP)
    .argument('<command...>', 'the program and its arguments, after --')
    .action(async (name: string, command: string[]) => {
      const { id: worktreeId, path } = await context.worktree(name)
      if (context.machine) {
        process.exitCode = await context.runThere(context.machine, ['exec', path, '--', ...command])
        return
      }
      const inherited = process.env as Record<string, string>
      const env = await context.call('worktrees.commandEnvironment', { worktreeId, inherited })
      await context.disconnect()
      // What an agent runs stays that agent's, and ends with its terminal.
      const identity = Object.entries(inherited).filter(([variable]) =>
        /^SPINNEY_(AGENT_|TERMINAL_ID$|HEAVY$)/.test(variable),
      )
      process.exitCode = await runAttached(command, path, {
        ...env,
        ...Object.fromEntries(identity),
        PWD: path,
      })
    })

  program
    .command('path')
    .description('print a checkout’s folder')
    .argument('<wt>', WORKTREE_HELP)
    .action(async (name: string) => {
      const { path } = await context.worktree(name)
      context.print({ path }, () => safe(path))
    })

  program
    .command('open')
    .description('open a checkout in your editor')
    .argument('<wt>', WORKTREE_HELP)
    .action(async (name: string) => {
      const { id: worktreeId, path } = await context.worktree(name)
      await context.call('files.openInEditor', { worktreeId, path: '' })
      context.print({ path }, () => '')
    })

  program
    .command('cd')
    .description('go to a checkout; it needs the function from `spinney shell-init`')
    .argument('<wt>', WORKTREE_HELP)
    .action(() => {
      throw new SpinneyError(
        'no-shell-function',
        'A program cannot change the folder of the shell that started it.',
        'Add `eval "$(spinney shell-init bash)"` to your shell’s start-up file, or use `cd "$(spinney path <wt>)"`.',
      )
    })

  program
    .command('shell-init')
    .description('print the shell function that gives `spinney cd <wt>`')
    .addArgument(new Argument('<shell>').choices(Object.keys(SHELL_FUNCTIONS)))
    .action((shell: string) => context.print(SHELL_FUNCTIONS[shell], () => SHELL_FUNCTIONS[shell] ?? ''))
}
