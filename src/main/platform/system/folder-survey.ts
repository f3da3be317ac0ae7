// Which ignored folders can be made again. A name proves nothing, since `out`, `build` and `vendor` hold people's
// work too: a folder counts only if its tool marks or owns it, or the setup lists it.
import { existsSync, lstatSync, readFileSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import { onDisk, readFolder } from './file-names.ts'

const TOOLS_OWN =
  `__pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .gradle .dart_tool .pnpm-store .nyc_output
  .parcel-cache .turbo .next .nuxt .svelte-kit .astro .vite .angular .expo .docusaurus`.split(/\s+/)
const NODE_MANIFESTS = ['package.json', 'pnpm-workspace.yaml', 'deno.json', 'deno.jsonc']
const CACHE_SIGNATURE = 'Signature: 8a477f597d28d172789f06886806bc55'

export interface FolderSurvey {
  /** The outermost folders that can be made again. */
  disposable: string[]
  /** Folders that hold a `.git`, and bare repositories, each with the disposable folder that it lies in. */
  repositories: { path: string; within: string | null }[]
}

function hasCacheTag(root: string, path: string): boolean {
  try {
    return readFileSync(onDisk(root, path, 'CACHEDIR.TAG'), 'latin1').startsWith(CACHE_SIGNATURE)
  } catch {
    return false
  }
}

/** `listed` names folders by their path, or by their name at any depth. */
export function isDisposable(root: string, path: string, listed: string[]): boolean {
  const name = basename(path)
  const isBeside = (file: string): boolean => existsSync(onDisk(root, dirname(path), file))
  if (listed.includes(path) || listed.includes(name) || TOOLS_OWN.includes(name)) return true
  if (name === 'node_modules' && NODE_MANIFESTS.some(isBeside)) return true
  return existsSync(onDisk(root, path, 'pyvenv.cfg')) || hasCacheTag(root, path)
}

function isFolder(root: string, path: string): boolean {
  return lstatSync(onDisk(root, path), { throwIfNoEntry: false })?.isDirectory() ?? false
}

/** Null for a folder that has gone, or is not ours to read. */
function entriesOf(root: string, path: string): ReturnType<typeof readFolder> | null {
  try {
    return readFolder(root, path)
  } catch {
    return null
  }
}

export function survey(root: string, paths: string[], listed: string[]): FolderSurvey {
  const disposable = new Set<string>()
  const repositories: FolderSurvey['repositories'] = []
  function visit(path: string, above: string | null): void {
    const within = above ?? (isDisposable(root, path, listed) ? path : null)
    if (within === path) disposable.add(path)
    const entries = entriesOf(root, path)
    // Nobody can vouch for what cannot be read.
    if (!entries) return void (within && disposable.delete(within))
    const has = (wanted: string): boolean => entries.some(({ name }) => name === wanted)
    if (has('.git') || (!within && has('HEAD') && has('objects') && has('refs')))
      repositories.push({ path, within })
    else for (const entry of entries) if (entry.isFolder) visit(`${path}/${entry.name}`, within)
  }
  for (const path of paths) if (isFolder(root, path)) visit(path, null)
  return { disposable: [...disposable], repositories }
}

/** The plain files under `paths`, smallest first. With `listed`, disposable folders are left out. */
export function listFiles(
  root: string,
  paths: string[],
  listed?: string[],
): { path: string; bytes: number }[] {
  const files: { path: string; bytes: number }[] = []
  function visit(path: string): void {
    const stats = lstatSync(onDisk(root, path), { throwIfNoEntry: false })
    if (stats?.isFile()) files.push({ path, bytes: stats.size })
    if (!stats?.isDirectory() || basename(path) === '.git') return
    if (listed && isDisposable(root, path, listed)) return
    for (const { name } of entriesOf(root, path) ?? []) visit(path ? `${path}/${name}` : name)
  }
  paths.forEach(visit)
  return files.sort((first, second) => first.bytes - second.bytes)
}
