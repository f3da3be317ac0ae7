import { spawnSync } from 'node:child_process'
import { Argument, type Command } from 'commander'
import type { Register } from '../context.ts'

/** Each asks the CLI itself, so a script never goes out of date. */
const SCRIPTS: Record<string, string> = {
  bash: `_spinney() {
  local word
  COMPREPLY=()
  while IFS= read -r word; do COMPREPLY+=("$(printf %q "$word")"); done < <(spinney complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}")
}
complete -o default -F _spinney spinney`,
  zsh: `_spinney() {
  local -a found=(\${(f)"$(spinney complete -- "\${(@)words[2,CURRENT]}")"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _spinney spinney`,
  fish: `complete -c spinney -a '(spinney complete -- (commandline -opc)[2..] "$(commandline -ct)")'`,
  powershell: `Register-ArgumentCompleter -Native -CommandName spinney -ScriptBlock {
  param($word, $line, $cursor)
  $before = @($line.CommandElements | Select-Object -Skip 1 | ? { $_.Extent.EndOffset -lt $cursor } | % { "$_" })
  spinney complete '--' @before " $word" | % { if ($_ -match '^[\\w./-]+$') { $_ } else { "'$($_ -replace "'", "''")'" } }
}`,
}

/** From Git, so that pressing Tab starts no host. */
function worktreeBranches(cwd: string): string[] {
  const { stdout } = spawnSync('git', ['worktree', 'list', '--porcelain'], { cwd, encoding: 'utf8' })
  return [...(stdout ?? '').matchAll(/^branch refs\/heads\/(.+)$/gm)].map(([, branch = '']) => branch)
}

function candidates(program: Command, cwd: string, words: string[], partial: string): string[] {
  let command = program
  let position = 0
  const optionsOf = (): Command['options'] => [...new Set([...command.options, ...program.options])]
  for (let index = 0; index < words.length; index++) {
    const word = words[index]
    const option = optionsOf().find(({ long, short }) => word === long || word === short)
    const inner = command.commands.find((one) => one.name() === word)
    if (word === '--') return []
    if (option?.required && ++index === words.length) return option.argChoices ?? []
    if (inner) command = inner
    else if (!option) position++
  }
  if (partial.startsWith('-')) return [...optionsOf().map(({ long, short }) => long ?? short ?? ''), '--help']
  if (command.commands.length > 0)
    return position > 0
      ? []
      : command
          .createHelp()
          .visibleCommands(command)
          .map((one) => one.name())
  const last = command.registeredArguments.at(-1)
  const argument = command.registeredArguments[position] ?? (last?.variadic ? last : undefined)
  return argument?.name() === 'wt' ? worktreeBranches(cwd) : (argument?.argChoices ?? [])
}

export const register: Register = (program, context) => {
  program
    .command('completion')
    .description('print the script that gives a shell Tab completion')
    .addArgument(new Argument('<shell>').choices(Object.keys(SCRIPTS)))
    .action((shell: string) => context.print(SCRIPTS[shell], () => SCRIPTS[shell] ?? ''))
  program
    .command('complete', { hidden: true })
    .argument('[words...]')
    .action((words: string[]) => {
      const partial = words.pop()?.trim() ?? ''
      const found = candidates(program, context.cwd, words, partial).filter((word) =>
        word.startsWith(partial),
      )
      context.print(found, () => found.join('\n'))
    })
}
