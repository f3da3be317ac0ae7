// Turns approved steps into a process. No name, path or variable is ever pasted into their text.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { findExecutable, type Environment } from '../../platform/system/index.ts'
import { scriptCalls, type ScriptCall } from './named-scripts.ts'
import { powerShellCommand } from './powershell.ts'
import type { Setup } from './setup.ts'

export type CommandKind = 'setup' | 'cleanup' | 'checks' | 'app'

interface Step {
  text: string
  script: (ScriptCall & { text: string }) | null
}

const SHELL = existsSync('/bin/bash') ? '/bin/bash' : 'sh'
const STOP_AT_FAILURE = 'spinney_code=$?; [ "$spinney_code" = 0 ] || exit "$spinney_code"'

function posixArgv(
  shell: string,
  prelude: string,
  steps: Step[],
  separate: boolean,
  stepFolder?: string,
): string[] {
  // Each text is an argument of its own, so it needs no quoting and cannot spill into the next.
  const texts: string[] = []
  const pass = (text: string): string => `"$spinney_${texts.push(text)}"`

  function run({ text, script }: Step): string {
    if (!script) return `eval ${pass(text)}`
    const [path, approved] = [pass(script.path), pass(script.text)]
    const interpreter = script.shell ?? /^#! *(.+)/.exec(script.text)?.[1]?.trim() ?? shell
    // With $0 and BASH_SOURCE set, the script still finds the files beside it.
    if (/^(\S*\/env +)?(\S*\/)?(ba|da|k|z)?sh( +-\w+)*$/.test(interpreter))
      return `eval ${pass(`env BASH_SOURCE=${path} ${interpreter} -c ${approved} ${path}${script.args}`)}`
    // Other languages find their imports from the file, so it runs in place, if it is the approved one.
    const refusal = pass(`${script.path} differs from the approved one in the main checkout.`)
    return `if [ "$(cat ${path})" = "$(printf %s ${approved})" ]; then eval ${pass(text)}; else printf '%s\\n' ${refusal} >&2; false; fi`
  }

  const lines = [
    ...(prelude ? [`eval ${pass(prelude)}`] : []),
    ...steps.flatMap((step, index) => [
      ...(stepFolder ? [`: >| ${pass(join(stepFolder, `${index}`))}`] : []),
      `printf '\\033[2m$ %s\\033[0m\\n' ${pass(step.text)}`,
      separate ? `( ${run(step)} )` : run(step),
      STOP_AT_FAILURE,
    ]),
  ]
  const keep = texts.map((_text, index) => `spinney_${index + 1}=\${${index + 1}}`)
  return [shell, '-c', [...keep, 'set --', ...lines].join('\n'), 'spinney', ...texts]
}

/**
 * One shell that prints and runs each step in order, and exits with the code of the first that fails. As each step
 * begins, it makes a file in `stepFolder` that is named by the step's index.
 */
export function commandFor(
  setup: Setup,
  kind: CommandKind,
  steps: string[],
  worktreePath: string,
  env: Environment,
  stepFolder?: string,
): { argv: string[]; cwd: string; env: Environment } {
  const separate = setup.separateShells && (kind === 'setup' || kind === 'checks')
  const calls = scriptCalls(steps)
  const resolved = steps.map((text, index): Step => {
    const call = calls[index]
    const approved = call ? setup.scripts[call.path] : undefined
    return { text, script: call && typeof approved === 'string' ? { ...call, text: approved } : null }
  })
  // Conductor runs its scripts in zsh.
  const shell = (setup.dialect === 'conductor' && findExecutable('zsh', env)) || SHELL
  const cwd = join(worktreePath, setup.cwd)
  if (process.platform !== 'win32')
    return { argv: posixArgv(shell, setup.prelude, resolved, separate, stepFolder), cwd, env }
  const approved = resolved.map(({ text, script }) => ({
    text,
    body: script?.text ?? text,
    args: script?.args ?? '',
  }))
  const { argv, variables } = powerShellCommand(setup.prelude, approved, separate, stepFolder)
  return { argv, cwd, env: { ...env, ...variables } }
}
