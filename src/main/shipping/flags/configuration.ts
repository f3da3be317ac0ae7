// Which changes alter what the checks do, and which alter the dependencies. A manifest may hold both, or neither.
import { posix } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { parse as parseToml } from 'smol-toml'
import type { Setup } from '../../checkouts/setup/index.ts'
import type { ChangedText } from '../../platform/git/index.ts'
import { namesDependencies } from './file-kinds.ts'

const TOOL_CONFIGURATION = [
  /^(jest|vitest|playwright|cypress|karma|ava|wdio|eslint|prettier|stylelint|oxlint)\.(config|conf|workspace|setup)\./,
  /^\.(eslint|prettier|stylelint|mocha|nyc|c8|oxlint|tap)(rc|ignore)\b/,
  /^(tsconfig[\w.-]*\.json|biome\.jsonc?|knip\.jsonc?|turbo\.json|nx\.json|bunfig\.toml|\.npmrc)$/,
  /^(pytest\.ini|tox\.ini|setup\.cfg|conftest\.py|noxfile\.py|mypy\.ini|\.?ruff\.toml|\.flake8|\.?pylintrc|\.coveragerc|pyrightconfig\.json)$/,
  /^(\.rspec|\.rubocop\.yml|phpunit\.xml(\.dist)?|phpstan\.neon(\.dist)?|\.golangci\.\w+|\.?clippy\.toml|nextest\.toml)$/,
  /^(\.gitlab-ci\.yml|\.pre-commit-config\.yaml|codecov\.yml)$/,
]
const PIPELINE = /^\.(github|gitea|forgejo)\/workflows\/|^\.circleci\/|^\.spinney\/worktree\.json$/
/** A task runner's file counts where a check calls that runner. */
const RUNNERS: Record<string, RegExp> = {
  make: /^(GNUm|[Mm])akefile$/,
  just: /^\.?[Jj]ustfile$/,
  task: /^Taskfile\.ya?ml$/,
  rake: /^Rakefile$/,
}
/** A file that a command runs, or takes its settings from. One that it only examines is the code under test. */
const RUNS_OR_CONFIGURES =
  /(?:^|[\n;&|(]|\s(?:-c|--config|--rcfile)[= ])\s*(?:\w+=\S*\s+)*(?:\S*\b(?:(?:ba|z)?sh|pwsh|node|tsx|bun|python[\d.]*|ruby|perl|php)\s+)?["']?([^\s;&|()'"]+)/g
const CHECKING_SCRIPT = /^(pre|post)?(test|lint|check|type-?check|types|verify|ci)\b/
const PACKAGE_TOOLS = ['jest', 'mocha', 'ava', 'nyc', 'c8', 'tap', 'xo', 'eslintConfig', 'prettier']
const PYTHON_TOOLS = ['pytest', 'ruff', 'mypy', 'pyright', 'coverage', 'pylint', 'tox']
const DEPENDENCY_KEY = /dependenc|^(overrides|resolutions|require(-dev|s)?|catalogs?|sources|patch)$/i

type Table = Record<string, unknown>

const tableOf = (value: unknown): Table =>
  typeof value === 'object' && value !== null ? (value as Table) : {}
const wordsOf = (commands: string[]): string[] =>
  commands.flatMap((command) => command.split(/[\s;&|()<>='"]+/)).filter(Boolean)

/** Both sides of a JSON or TOML manifest. Null for another file, and for one that cannot be read. */
function tablesOf({ path, before, after, unread }: ChangedText): [Table, Table] | null {
  const parse = path.endsWith('.json') ? JSON.parse : path.endsWith('.toml') ? parseToml : null
  if (!parse || unread) return null
  try {
    return [tableOf(before && parse(before)), tableOf(after && parse(after))]
  } catch {
    return null
  }
}

/** The scripts that are named like checks, those that the checks name, and all that these call in turn. */
function checkingScripts(manifest: Table, named: string[]): Table {
  const scripts = tableOf(manifest.scripts)
  const isCalled = (name: string, words: string[]): boolean =>
    words.includes(name) || words.includes(name.replace(/^(pre|post)/, ''))
  const reached = new Set(
    Object.keys(scripts).filter((name) => CHECKING_SCRIPT.test(name) || isCalled(name, named)),
  )
  // A Set's iterator also visits what is added on the way.
  for (const name of reached)
    for (const other of Object.keys(scripts))
      if (isCalled(other, wordsOf([String(scripts[name])]))) reached.add(other)
  return Object.fromEntries([...reached].map((name) => [name, scripts[name]]))
}

function checkingParts(name: string, manifest: Table, words: string[]): unknown[] {
  if (name === 'pyproject.toml') return PYTHON_TOOLS.map((tool) => tableOf(manifest.tool)[tool])
  return [checkingScripts(manifest, words), ...PACKAGE_TOOLS.map((tool) => manifest[tool])]
}

/** `isTest`: a test that a check names, as in `node test.js`, is still a test. */
export function configuresChecks(
  file: ChangedText,
  setup: Setup,
  isTest: (path: string) => boolean,
): boolean {
  const words = wordsOf(setup.checks)
  const programs = setup.checks
    .flatMap((command) => [...command.matchAll(RUNS_OR_CONFIGURES)])
    .map(([, path = '']) => posix.join(setup.cwd, path))
  return [file.path, file.oldPath].some((path) => {
    const name = posix.basename(path)
    if (path === setup.source || path === setup.hides || PIPELINE.test(path)) return true
    if (TOOL_CONFIGURATION.some((pattern) => pattern.test(name))) return true
    if (/^vite\.config\./.test(name)) return /\btest\s*:/.test(`${file.before} ${file.after}`)
    if (Object.entries(RUNNERS).some(([runner, pattern]) => words.includes(runner) && pattern.test(name)))
      return true
    if (name === 'package.json' || name === 'pyproject.toml') {
      const [before, after] = tablesOf(file)?.map((table) => checkingParts(name, table, words)) ?? []
      return !before || !isDeepStrictEqual(before, after)
    }
    return programs.includes(path) && (!isTest(path) || /\.(sh|ps1)$/.test(path))
  })
}

function dependenciesIn(table: Table): unknown[] {
  return Object.entries(table).flatMap(([key, value]): unknown[] => {
    if (DEPENDENCY_KEY.test(key)) return [[key, value]]
    return key === 'scripts' ? [] : dependenciesIn(tableOf(value))
  })
}

/** A manifest that can be parsed counts only if its dependencies differ, and not for a new version or script. */
export function changesDependencies(file: ChangedText): boolean {
  if (!namesDependencies(file.path)) return false
  const isManifest = /(^|\/)(package\.json|composer\.json|pyproject\.toml|Cargo\.toml)$/.test(file.path)
  const [before, after] = (isManifest && tablesOf(file)?.map(dependenciesIn)) || []
  return !before || !isDeepStrictEqual(new Set(before), new Set(after))
}
