// What a file is for, by the conventions of each ecosystem.
import { posix } from 'node:path'
import ignore from 'ignore'
import { isLockfile } from '../../checkouts/smart-copy/index.ts'

const TEST_FOLDER =
  /(^|\/)(tests?|specs?|e2e|cypress|__(tests|snapshots|mocks)__|testdata|step_definitions|(android|integration)Test|integration_test|[\w.]+\.?Tests)\//
const TEST_NAMES = [
  /[._-](test|spec|cy|tftest|test-d)\.\w+(\.snap)?$/,
  /(^|\/)(tests?|conftest)\.\w+$/,
  /(^|\/)test[_-][^/]*\.(py|rb|[cm]?[jt]s|c|cc|cpp|lua|R)$/,
  /[a-z\d](Tests?|Spec|IT)\.(java|kt|scala|groovy|cs|fs|php|swift)$/,
  /\.(feature|bats)$|(^|\/)t\/[^/]+\.t$/,
]
/** Prose and contracts lie in folders named `spec` too, and a `tsconfig.spec.json` is configuration. */
const NO_TEST =
  /\.(mdx?|rst|adoc)$|(^|\/)(tsconfig[^/]*\.json|package\.json|[^/]*\.config\.\w+|\.env[^/]*)$|(^|\/)\.github\//
const CODE =
  /\.([cm]?[jt]sx?|vue|svelte|astro|py|rb|go|rs|java|kt|scala|groovy|cs|fs|php|swift|m|mm|c|cc|cpp|h|hpp|exs?|erl|dart|lua|pl|pm|clj|hs|ml|zig|sh|R|jl)$/
const NO_LOGIC = /\.d\.[cm]?ts$|(^|\/)(\.[^/]+|[^/]*\.config\.\w+)$/
const MANIFEST =
  /(^|\/)(package\.json|pyproject\.toml|setup\.py|Pipfile|[\w-]*requirements[^/]*\.txt|requirements\/[^/]+\.txt|Gemfile|[^/]+\.gemspec|go\.mod|Cargo\.toml|composer\.json|pom\.xml|build\.gradle(\.kts)?|libs\.versions\.toml|[^/]+\.csproj|mix\.exs|pubspec\.yaml|Package\.swift|Podfile|pnpm-workspace\.yaml|\.gitmodules)$/
const MIGRATION =
  /(^|\/)([mM]igrations?|migrate|drizzle|alembic|db\/(.*\/)?schema)\/|\.prisma$|(^|\/)db\/(.*\/)?schema\.([jt]s|rb)$|(^|\/)(schema|structure)\.sql$/

export const namesDependencies = (path: string): boolean => isLockfile(path) || MANIFEST.test(path)
export const isMigration = (path: string): boolean => MIGRATION.test(path)
export const isCode = (path: string): boolean => CODE.test(path) && !NO_LOGIC.test(path)

/** Whether a rename takes a test file out of its runner's sight, though it may stay among the tests. */
export function isRenamedAway(oldPath: string, path: string): boolean {
  const isNamedAsTest = (file: string): boolean => TEST_NAMES.some((name) => name.test(file))
  if (CODE.test(oldPath) && !CODE.test(path)) return true
  return posix.dirname(oldPath) === posix.dirname(path) && isNamedAsTest(oldPath) && !isNamedAsTest(path)
}

/** The setup's `patterns` have the last word, either way. */
export function testFilter(patterns: string[]): (path: string) => boolean {
  const included = ignore({ ignorecase: false }).add(patterns)
  // In gitignore syntax, a negated pattern undoes only the patterns before it, and not the conventions.
  const excluded = ignore({ ignorecase: false }).add(
    patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1)),
  )
  return (path) => {
    if (ignore.isPathValid(path) && excluded.ignores(path)) return false
    if (ignore.isPathValid(path) && included.ignores(path)) return true
    return !NO_TEST.test(path) && (TEST_FOLDER.test(path) || TEST_NAMES.some((name) => name.test(path)))
  }
}
