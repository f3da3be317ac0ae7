import { spawn } from 'node:child_process'
import { parse } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import { findExecutable, type Environment } from '../../platform/system/index.ts'

const KNOWN_EDITORS = ['code', 'cursor', 'zed', 'subl', 'idea', 'codium']
const LIKE_VS_CODE = /^(code|codium|cursor|windsurf)(-insiders)?$/i
const LIKE_ZED = /^zed(itor)?$/i

/** Splits a command line at spaces outside quotes. Nothing else in it is special. */
function words(commandLine: string): string[] {
  return [...commandLine.matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g)].map(
    ([, double, single, bare]) => double ?? single ?? bare ?? '',
  )
}

function editorOf(setting: string, env: Environment): string[] {
  const [name = KNOWN_EDITORS.find((editor) => findExecutable(editor, env)), ...args] = words(setting)
  const program = name && findExecutable(name, env)
  if (!program) {
    throw new SpinneyError(
      'editor-not-found',
      name ? `${name} is not on the PATH.` : 'No editor was found.',
      'Name yours in Settings › General.',
    )
  }
  return [program, ...args]
}

function launch([program = '', ...args]: string[], path: string, env: Environment): Promise<void> {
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

/** `path` is absolute, so it cannot read as an option. */
export function openInEditor(setting: string, path: string, env: Environment): Promise<void> {
  return launch(editorOf(setting, env), path, env)
}

/** The editor makes its own SSH connection. */
export function openRemoteInEditor(
  setting: string,
  destination: string,
  { path, isFolder }: { path: string; isFolder: boolean },
  env: Environment,
): Promise<void> {
  const editor = editorOf(setting, env)
  const name = parse(editor[0] ?? '').name
  const host = destination.replace(/^ssh:\/\/|\/$/g, '')
  const inUrl = path.split('/').map(encodeURIComponent).join('/')
  if (LIKE_VS_CODE.test(name))
    return launch(
      [...editor, isFolder ? '--folder-uri' : '--file-uri'],
      `vscode-remote://ssh-remote+${host}${inUrl}`,
      env,
    )
  if (LIKE_ZED.test(name)) return launch(editor, `ssh://${host}${inUrl}`, env)
  throw new SpinneyError(
    'editor-not-remote',
    `Spinney knows no way for ${name} to open what is on another machine.`,
    `Name VS Code, Cursor, Windsurf, VSCodium or Zed in Settings › General, or open ${host}:${path} by hand.`,
  )
}
