// The command is the data folder's shim, which every start rewrites, so it survives updates and moves.
import { execFile } from 'node:child_process'
import { access, constants, mkdir, symlink } from 'node:fs/promises'
import { homedir } from 'node:os'
import { delimiter, join } from 'node:path'
import { promisify } from 'node:util'
import type { Output } from '../../../shared/contract.ts'
import { SpinneyError } from '../../../shared/errors.ts'
import { isTaken, realPath, type Environment } from '../../platform/system/index.ts'

type Installed = Output<'machine.installCli'>

const ADD_TO_PATH = `
  $key = [Microsoft.Win32.Registry]::CurrentUser.CreateSubKey('Environment')
  $folders = @($key.GetValue('Path', '', 'DoNotExpandEnvironmentNames') -split ';' | ? { $_ })
  if ($folders -notcontains $env:SPINNEY_CLI) { $key.SetValue('Path', ($folders + $env:SPINNEY_CLI) -join ';', 'ExpandString') }
  [Environment]::SetEnvironmentVariable('SPINNEY_CLI', $null, 'User')`

async function onWindows(cliFolder: string): Promise<Installed> {
  // The script's last line is what tells running programs that the environment has changed.
  await promisify(execFile)('powershell.exe', ['-NoProfile', '-Command', ADD_TO_PATH], {
    env: { ...process.env, SPINNEY_CLI: cliFolder },
  })
  return { path: join(cliFolder, 'spinney.cmd'), onPath: true }
}

export async function installCli(cliFolder: string, env: Environment): Promise<Installed> {
  if (process.platform === 'win32') return onWindows(cliFolder)
  const usual = join(homedir(), '.local', 'bin')
  const searched = env.PATH?.split(delimiter) ?? []
  const own = [usual, join(homedir(), 'bin')].find((folder) => searched.includes(folder))
  const shared =
    process.platform === 'darwin' &&
    (await access('/usr/local/bin', constants.W_OK).then(
      () => '/usr/local/bin',
      () => null,
    ))
  const folder = own ?? (shared || usual)
  const [path, shim] = [join(folder, 'spinney'), join(cliFolder, 'spinney')]
  if (!isTaken(path)) await mkdir(folder, { recursive: true }).then(() => symlink(shim, path))
  else if (realPath(path) !== realPath(shim))
    throw new SpinneyError(
      'path-taken',
      `${path} is another file, and was left alone.`,
      'Remove it, then try again.',
    )
  return { path, onPath: searched.includes(folder) }
}
