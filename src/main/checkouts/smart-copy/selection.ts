// Which ignored paths of the main checkout a setup asks for.
import { lstatSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { dirname, join, posix } from 'node:path'
import ignore from 'ignore'
import picomatch from 'picomatch'
import { ignoredAmong, listIgnored, type Git } from '../../platform/git/index.ts'
import { isInside, isTaken, realPath } from '../../platform/system/index.ts'
import type { Setup } from '../setup/index.ts'
import { COPY_FOLDER_PREFIX } from './jobs.ts'

export interface Selected {
  path: string
  link: boolean
  isFolder: boolean
}

/** Null if the path is not asked for. */
type Matcher = (path: string, isFolder: boolean) => { link: boolean } | null

/** A pattern such as `.env` does not mean the files inside these, unless it names the folder. */
const NOT_SEARCHED =
  /^(node_modules|\.?venv|target|vendor|Pods|\.next|\.nuxt|\.cache|\.turbo|\.gradle|\.git)$/

const isFolder = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false

function matcherFor(setup: Setup, includes: Setup['include']): Matcher {
  const patterns = [setup.patterns, setup.worktreeInclude].map((lines) =>
    ignore({ ignorecase: false }).add(lines),
  )
  const wanted = includes
    .filter(({ path }) => !path.startsWith('!'))
    .map(({ path, link }) => ({ path, link, matches: picomatch(path, { dot: true }) }))
  const unwanted = picomatch(
    includes.flatMap(({ path }) => (/^!./.test(path) ? [path.slice(1)] : [])),
    { dot: true },
  )
  return (path, isFolder) => {
    const include = wanted.find((one) => path.startsWith(`${one.path}/`) || one.matches(path))
    if (include && !unwanted(path)) return include
    // The library refuses names that are all dots.
    const matches =
      ignore.isPathValid(path) && patterns.some((list) => list.ignores(isFolder ? `${path}/` : path))
    return matches ? { link: false } : null
  }
}

async function search(
  git: Git,
  root: string,
  setup: Setup,
  includes: Setup['include'],
  signal: AbortSignal,
): Promise<Selected[]> {
  const matcher = matcherFor(setup, includes)
  const written = [...setup.patterns, ...setup.worktreeInclude, ...includes.map(({ path }) => path)]
  const named = new Set(
    written.flatMap((pattern) => (pattern.startsWith('!') ? [] : pattern.split('/').slice(0, -1))),
  )
  const found: Selected[] = []

  async function visit(path: string, isFolder: boolean): Promise<void> {
    const name = posix.basename(path)
    if (path.includes(COPY_FOLDER_PREFIX)) return
    const match = matcher(path, isFolder)
    if (match) return void found.push({ path, link: match.link, isFolder })
    if (!isFolder || (NOT_SEARCHED.test(name) && !named.has(name))) return
    signal.throwIfAborted()
    const entries = await readdir(join(root, path), { withFileTypes: true }).catch(() => [])
    if (entries.some((entry) => entry.name === '.git' || entry.name === 'pyvenv.cfg')) return
    for (const entry of entries) await visit(`${path}/${entry.name}`, entry.isDirectory())
  }

  for (const path of await listIgnored(git, root, signal)) await visit(path, isFolder(join(root, path)))
  return found
}

/** Drops what a folder that is chosen too brings along anyway. A link inside a copied folder stays. */
function outermost(all: Selected[]): Selected[] {
  const byPath = new Map(all.toReversed().map((one) => [one.path, one]))
  const above = (path: string): Selected[] =>
    path === '.' ? [] : [...above(posix.dirname(path)), ...[byPath.get(posix.dirname(path)) ?? []].flat()]
  return [...byPath.values()]
    .filter(({ path, link }) => above(path).every((outer) => link && !outer.link))
    .sort((first, second) => (first.path < second.path ? -1 : 1))
}

export async function selectIncludes(
  git: Git,
  root: string,
  setup: Setup,
  signal: AbortSignal,
): Promise<{ selected: Selected[]; warnings: string[] }> {
  const warnings: string[] = []
  const globs = setup.include.filter(
    ({ path }) => !isTaken(join(root, path)) && (path.startsWith('!') || picomatch.scan(path).isGlob),
  )
  const literals = setup.include.filter((include) => {
    const { path } = include
    if (globs.includes(include)) return false
    const parent = realPath(dirname(join(root, path)))
    if (!isInside(realPath(root), parent))
      warnings.push(`${path} was refused: a link takes it out of the repository.`)
    else if (!isTaken(join(root, path)))
      warnings.push(`${path} was not copied: the main checkout has no such file.`)
    else return true
    return false
  })
  const ignored = new Set(
    await ignoredAmong(
      git,
      root,
      literals.map(({ path }) => path),
    ),
  )
  const direct = literals
    .filter(({ path }) => ignored.has(path))
    .map((include) => ({ ...include, isFolder: isFolder(join(root, include.path)) }))
  // A folder that Git tracks may still hold ignored files.
  const others = literals.filter(({ path }) => !ignored.has(path))
  const searches = others.length + globs.length + setup.patterns.length + setup.worktreeInclude.length > 0
  const found = searches ? await search(git, root, setup, [...direct, ...others, ...globs], signal) : []
  for (const { path } of others) {
    if (!found.some((one) => one.path.startsWith(`${path}/`)))
      warnings.push(`${path} was not copied: Git does not ignore it.`)
  }
  return { selected: outermost([...direct, ...found]), warnings }
}
