// How a Python project is installed. A virtual environment is never copied, since it names its own place.
import { basename, join, posix } from 'node:path'
import { parse } from 'smol-toml'
import { z } from 'zod'
import { VENV_PROGRAMS, venvIn } from '../../platform/system/index.ts'
import { ON_WINDOWS, shellWord, withVariable } from '../setup/index.ts'
import type { Repository } from './repository.ts'

const Lists = z.record(z.string(), z.array(z.unknown())).catch({})
const PyProject = z.object({
  project: z.object({ 'optional-dependencies': Lists }).optional(),
  'build-system': z.unknown().optional(),
  'dependency-groups': Lists,
  tool: z.object({ poetry: z.unknown().optional(), uv: z.unknown().optional() }).catch({}),
})
type PyProject = z.infer<typeof PyProject>

const FOR_DEVELOPMENT = /^(dev|test|tests|testing)$/
const REQUIREMENTS =
  /^(requirements([-_.](dev|test))?|(dev|test)[-_]requirements|requirements\/(dev|development|local|test))\.txt$/

export interface Python {
  install: string[]
  /** The interpreter of the project's own environment, for a command that runs in `folder`. */
  interpreter: (folder: string) => string
  /** The text of all that lists its dependencies. */
  listed: string
}

async function readPyProject(repository: Repository, folder: string): Promise<PyProject> {
  try {
    return PyProject.parse(parse(await repository.text(folder, 'pyproject.toml')))
  } catch {
    return PyProject.parse({})
  }
}

/** `more` names further dependency groups, such as that of an example app. */
export async function pythonIn(repository: Repository, folder: string, more: string[]): Promise<Python> {
  const pyproject = await readPyProject(repository, folder)
  const requirements = repository.below(folder, REQUIREMENTS)
  const listings = [
    ...requirements,
    ...['pyproject.toml', 'setup.py', 'setup.cfg'].map((name) => posix.join(folder, name)),
  ]
  const listed = (await Promise.all(listings.map((file) => repository.text(file)))).join('\n')
  const wanted = (table: object = {}): string[] =>
    Object.keys(table).filter((name) => FOR_DEVELOPMENT.test(name) || more.includes(name))
  const [groups, extras] = [
    wanted(pyproject['dependency-groups']),
    wanted(pyproject.project?.['optional-dependencies']),
  ]
  const options = (option: string, names: string[]): string =>
    names.map((name) => ` ${option} ${shellWord(name)}`).join('')

  const hasUvLock = repository.files.includes(posix.join(folder, 'uv.lock'))
  if (hasUvLock) {
    const install = `uv sync --frozen${options(
      '--group',
      groups.filter((name) => name !== 'dev'),
    )}${options('--extra', extras)}`
    return { listed, install: [install], interpreter: () => 'uv run --no-sync python' }
  }
  if (repository.has(folder, 'poetry.lock') || pyproject.tool.poetry) {
    // In the worktree, the environment is found by every terminal and goes when the worktree does.
    const install = withVariable(
      'POETRY_VIRTUALENVS_IN_PROJECT',
      'true',
      `poetry install${options('--extras', extras)}`,
    )
    return { listed, install: [install], interpreter: () => 'poetry run python' }
  }

  const venv = basename(venvIn(join(repository.root, folder)) ?? '.venv')
  const config = await repository.text(folder, venv, 'pyvenv.cfg')
  const usesUv = repository.hasProgram('uv') && (/^uv =/m.test(config) || pyproject.tool.uv !== undefined)
  const sameVersion = `python${/^version(?:_info)? = (\d+\.\d+)/m.exec(config)?.[1] ?? '3'}`
  const system = ON_WINDOWS ? 'python' : repository.hasProgram(sameVersion) ? sameVersion : 'python3'
  const interpreterFrom = (place: string): string =>
    shellWord(
      `./${posix.relative(place, posix.join(folder, venv, VENV_PROGRAMS, 'python'))}`.replace('./..', '..'),
    )
  const isPackage =
    repository.has(folder, 'setup.py') ||
    Boolean(pyproject.project && (pyproject['build-system'] || requirements.length === 0))
  const targets =
    options(
      '-r',
      requirements.map((file) => posix.relative(folder, file)),
    ) + options('-e', isPackage ? [extras.length > 0 ? `.[${extras.join()}]` : '.'] : [])
  const pip = usesUv ? `uv pip install --python ${venv}` : `${interpreterFrom(folder)} -m pip install`
  // Older versions of `venv` do not hide themselves from Git.
  const hides =
    usesUv || (await repository.ignores(posix.join(folder, venv, 'x')))
      ? []
      : [`echo '*' > ${venv}/.gitignore`]
  return {
    listed,
    install: [
      usesUv ? `uv venv --allow-existing --python ${system} ${venv}` : `${system} -m venv ${venv}`,
      ...hides,
      // pip reads dependency groups only since 25.1, which is newer than what many a `venv` brings.
      ...(groups.length > 0 && !usesUv ? [`${pip} 'pip>=25.1'`] : []),
      ...(targets || groups.length > 0 ? [pip + targets + options('--group', groups)] : []),
    ],
    // The root's environment is active in all that Spinney starts, and the main checkout's may lie elsewhere.
    interpreter: (place) => (folder === '.' ? 'python' : interpreterFrom(place)),
  }
}
