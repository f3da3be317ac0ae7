import { spawn } from 'node:child_process'
import { SpinneyError } from '../../../shared/errors.ts'
import { findExecutable, type Environment } from '../../platform/system/index.ts'

const KNOWN_EDITORS = ['code', 'cursor', 'zed', 'subl', 'idea', 'codium']

/** Splits a command line at spaces outside quotes. Nothing else in it is special. */
function words(commandLine: string): string[] {
  return [...commandLine.matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g)].map(
    ([, double, single, bare]) => double ?? single ?? bare ?? '',
  )
}

/** `path` is absolute, so it cannot read as an option. */
export function openInEditor(setting: string, path: string, env: Environment): Promise<void> {
  const [name = KNOWN_EDITORS.find((editor) => findExecutable(editor, env)), ...args] = words(setting)
  const program = name && findExecutable(name, env)
  if (!program) {
    throw new SpinneyError(
      'editor-not-found',
      name ? `${name} is not on the PATH.` : 'No editor was found.',
      'Name yours in Settings › General.',
    )
  }
  const options = {
    env: { ...env, SPINNEY_FILE: path },
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  } as const
  // On Windows most editors start through a batch file; there the path travels in a variable.
  const child = /\.(cmd|bat)$/i.test(program)
    ? spawn([program, ...args, '%SPINNEY_FILE%'].map((word) => `"${word}"`).join(' '), {
        ...options,
        shell: true,
      })
    : spawn(program, [...args, path], options)
  return new Promise((resolve, reject) => child.once('spawn', resolve).once('error', reject).unref())
}
