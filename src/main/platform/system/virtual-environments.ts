// Python's virtual environments, which tie an interpreter to one checkout's code.
import { existsSync, globSync, readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import type { Environment } from './environment.ts'

const VENV_NAMES = ['.venv', 'venv', 'env']
export const VENV_PROGRAMS = process.platform === 'win32' ? 'Scripts' : 'bin'
const PROJECT_FILES = ['pyproject.toml', 'requirements.txt', 'setup.py', 'manage.py']
const EDITABLE_LINKS = '{lib/*,Lib}/site-packages/{*.pth,*.egg-link,__editable__*.py}'

export function venvIn(folder: string): string | undefined {
  return VENV_NAMES.map((name) => join(folder, name)).find((venv) => existsSync(join(venv, 'pyvenv.cfg')))
}

/** The paths that an environment's editable installs import from. */
export function editableSources(venv: string): string[] {
  return globSync(EDITABLE_LINKS, { cwd: venv }).flatMap((file) => {
    const text = existsSync(join(venv, file)) ? readFileSync(join(venv, file), 'utf8') : ''
    return text.split(/[\r\n'"]/)
  })
}

/** The one in the folder, else the only one in a folder directly below it. */
function findVenv(folder: string): string | undefined {
  const own = venvIn(folder)
  if (own) return own
  const below = globSync(`*/{${VENV_NAMES.join()}}/pyvenv.cfg`, { cwd: folder })
  return below.length === 1 ? join(folder, below[0]!, '..') : undefined
}

/**
 * As if the folder's environment had been activated. A Python project that has none yet gets each place
 * that it may take on the PATH, so that a `python` after `python3 -m venv venv` in the same shell is the right one.
 */
export function withOwnVenv(env: Environment, folder: string): Environment {
  const first = (...venvs: string[]): string => {
    const programs = venvs.map((venv) => join(venv, VENV_PROGRAMS))
    const others = (env.PATH?.split(delimiter) ?? []).filter((one) => !programs.includes(one))
    return [...programs, ...others].join(delimiter)
  }
  const venv = findVenv(folder)
  if (venv) return { ...env, VIRTUAL_ENV: venv, PATH: first(venv) }
  const places = VENV_NAMES.map((name) => join(folder, name)).filter(
    (place) => !existsSync(join(place, VENV_PROGRAMS)),
  )
  const isPython = PROJECT_FILES.some((file) => existsSync(join(folder, file)))
  return isPython ? { ...env, PATH: first(...places) } : env
}
