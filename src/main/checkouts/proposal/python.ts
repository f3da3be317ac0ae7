// Django, FastAPI, Flask and pytest.
import { posix } from 'node:path'
import { shellWord, within } from '../setup/index.ts'
import { appNameFor, type Detector, type Findings, type FoundApp } from './findings.ts'
import { pythonIn, type Python } from './python-install.ts'
import type { Repository } from './repository.ts'
import { OWN_PORT } from './servers.ts'

const MANIFESTS = ['pyproject.toml', 'requirements.txt', 'setup.py']
const SOURCE = /^(?!(.*\/)?(tests?|docs|examples?|migrations)\/|(.*\/)?(test_|conftest)).*\.py$/
const SETTINGS = /(^|\/)settings(\/(base|common|dev|development|local))?\.py$/
const TESTS = /(^|\/)(tests?\.py|test_[^/]*\.py|[^/]*_test\.py)$/
const SERVER_ENGINE = /^[^#\n]*django\.(contrib\.gis\.)?db\.backends\.(postg|mysql|oracle)/m
const NAME_FROM_ENVIRONMENT =
  /^[^#\n]*(DATABASE_URL|dj_database_url|env\.db\b|['"]NAME['"]\s*:.*(environ|getenv|env\(|config\())/m

const lists = ({ listed }: Python, name: string): boolean =>
  new RegExp(`(^|["'\\s])${name}(?![\\w-])`, 'im').test(listed)

/** Django answers only the host names that its settings list. */
function pageFor(settings: string): string {
  const hosts = /^ALLOWED_HOSTS\s*=\s*\[([^\]]*)\]/m.exec(settings)?.[1] ?? ''
  return hosts.includes('127.0.0.1') && !/localhost|['"]\*['"]/.test(hosts) ? 'http://127.0.0.1/' : '/'
}

async function django(repository: Repository, python: Python, manage: string): Promise<Partial<Findings>> {
  const folder = posix.dirname(manage)
  const run = (args: string): string => within(folder, `${python.interpreter(folder)} manage.py ${args}`)
  const settings = (
    await Promise.all(repository.below(folder, SETTINGS).map((file) => repository.text(file)))
  ).join('\n')
  const isFixed = SERVER_ENGINE.test(settings) && !NAME_FROM_ENVIRONMENT.test(settings)
  const hasDatabase = /^DATABASES\b(?!.*=\s*\{\s*\})/m.test(settings)
  // With hashed static files, every page fails in tests until they are collected.
  const collects = /^[^#\n]*ManifestStaticFilesStorage/m.test(settings) && /^STATIC_ROOT\b/m.test(settings)
  const hasOwnTests = !lists(python, 'pytest') && repository.below(folder, TESTS).length > 0
  return {
    install: collects ? [run('collectstatic --no-input')] : [],
    apps: [
      {
        name: appNameFor(folder),
        folder,
        kind: 'page',
        page: pageFor(settings),
        steps: [run(`runserver ${OWN_PORT}`)],
        usualPort: 8000,
      },
    ],
    migrate: hasDatabase && !isFixed ? [run('migrate --no-input')] : [],
    checks: hasOwnTests ? [run('test --no-input')] : [],
    notes: isFixed
      ? [
          'Django’s settings name a database on a server, so all worktrees share it and no migration is run. Have them read DATABASE_URL from a dotenv file to give each a copy.',
        ]
      : [],
  }
}

/** FastAPI and Flask apps are found by the line that makes them. */
async function webApp(repository: Repository, python: Python, folder: string): Promise<FoundApp[]> {
  const sources = repository.below(folder, SOURCE)
  const found = await repository.search(
    sources,
    /^(\w+)(?:: \w+)? = (?:\w+\.)?(FastAPI|Flask)\(|^def (create_app)\([^]*?\b(FastAPI|Flask)\(/m,
  )
  if (!found) return []
  const [, variable, direct, factory, inFactory] = found.match
  const path = posix.relative(folder, found.file).replace(/(\/__init__)?\.py$/, '')
  const isUnderSrc = path.startsWith('src/') && !repository.has(folder, 'src/__init__.py')
  const target = shellWord(
    `${(isUnderSrc ? path.slice('src/'.length) : path).replaceAll('/', '.')}:${variable ?? factory}`,
  )
  const name = appNameFor(folder)
  const run = (args: string): string[] => [
    within(folder, `${python.interpreter(folder)} -m ${args} --port ${OWN_PORT}`),
  ]
  if ((direct ?? inFactory) === 'Flask') {
    const usualPort = (await repository.dotenvPort(folder, ['FLASK_RUN_PORT'])) ?? 5000
    return [{ name, folder, kind: 'page', steps: run(`flask --app ${target} run --debug`), usualPort }]
  }
  const options = `${factory ? ' --factory' : ''}${isUnderSrc ? ' --app-dir src' : ''}`
  return [
    {
      name,
      folder,
      kind: 'api',
      page: '/docs',
      steps: run(`uvicorn ${target}${options} --reload`),
      usualPort: 8000,
    },
  ]
}

/** Alembic and Flask-Migrate, where the database's address comes from the environment or is an SQLite file. */
async function alembic(
  repository: Repository,
  python: Python,
  folder: string,
  apps: FoundApp[],
): Promise<Partial<Findings>> {
  const run = (args: string): string[] => [within(folder, `${python.interpreter(folder)} -m ${args}`)]
  const flaskApp = /flask --app (\S+)/.exec(apps[0]?.steps[0] ?? '')?.[1]
  const isFlask =
    flaskApp !== undefined && lists(python, 'flask-migrate') && repository.has(folder, 'migrations')
  if (!isFlask && !repository.has(folder, 'alembic.ini')) return {}
  const named = await repository.search(
    [...repository.below(folder, /^alembic\.ini$/), ...repository.below(folder, SOURCE)],
    /^[^#\n]*\b(postgres(ql)?|mysql|mariadb)(\+\w+)?:\/\/[^{%$\n]*$/m,
  )
  if (named)
    return {
      notes: [
        `${named.file} names a database on a server, which worktrees may share, so no migration is run.`,
      ],
    }
  return { migrate: run(isFlask ? `flask --app ${flaskApp} db upgrade` : 'alembic upgrade head') }
}

async function findingsIn(
  repository: Repository,
  folder: string,
  others: string[],
): Promise<Partial<Findings>[]> {
  const isOwn = (file: string): boolean =>
    !others.some((other) => other.length > folder.length && file.startsWith(`${other}/`))
  // A library has no app but its example.
  const [manage] = repository.below(folder, /^((?!tests?\/)[^/]+\/){0,2}manage\.py$/).filter(isOwn)
  const python = await pythonIn(repository, folder, manage ? [posix.basename(posix.dirname(manage))] : [])
  const apps = manage ? [] : await webApp(repository, python, folder)
  const hasPytest = lists(python, 'pytest') && repository.below(folder, TESTS).length > 0
  return [
    {
      install: python.install.map((command) => within(folder, command)),
      checks: hasPytest ? [within(folder, `${python.interpreter(folder)} -m pytest`)] : [],
      apps,
    },
    manage ? await django(repository, python, manage) : await alembic(repository, python, folder, apps),
  ]
}

export const detectPython: Detector = async (repository) => {
  const folders = repository.packagesWith(MANIFESTS)
  // One `uv sync` at the root installs a whole uv workspace.
  const isWorkspace = /^\[tool\.uv\.workspace\]/m.test(await repository.text('pyproject.toml'))
  const found: Partial<Findings>[] = []
  for (const folder of isWorkspace ? ['.'] : folders) {
    // A pyproject.toml may hold nothing but a linter's settings.
    const isProject =
      repository.below(folder, /\.py$/).length > 0 ||
      repository.has(folder, 'uv.lock') ||
      repository.has(folder, 'poetry.lock')
    if (isProject) found.push(...(await findingsIn(repository, folder, isWorkspace ? [] : folders)))
  }
  return found
}
