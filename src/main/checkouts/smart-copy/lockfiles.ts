import { statSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import type { Git } from '../../platform/git/index.ts'

interface Ecosystem {
  lockfiles: string[]
  /** The folders beside the lockfile that an install fills. */
  folders: string[]
  /** Files that an install writes. Without one, the times of the folders must do. */
  receipts?: string[]
}

const node = (lockfiles: string[], folders: string[] = []): Ecosystem => ({
  lockfiles,
  folders: ['node_modules', ...folders],
  receipts: ['.package-lock.json', '.modules.yaml', '.yarn-state.yml', '.yarn-integrity'].map(
    (name) => `node_modules/${name}`,
  ),
})

const ECOSYSTEMS: Ecosystem[] = [
  node(['pnpm-lock.yaml', 'bun.lock', 'bun.lockb', 'package-lock.json', 'npm-shrinkwrap.json']),
  node(['yarn.lock'], ['.yarn/cache', '.yarn/unplugged', '.pnp.cjs', '.pnp.loader.mjs']),
  { lockfiles: ['Cargo.lock'], folders: ['target'] },
  { lockfiles: ['go.sum', 'go.mod'], folders: ['vendor'] },
  { lockfiles: ['Gemfile.lock'], folders: ['vendor/bundle', '.bundle'] },
  { lockfiles: ['uv.lock', 'poetry.lock', 'composer.lock', 'Podfile.lock', 'mix.lock'], folders: [] },
]
const LOCKFILE_PATHSPECS = ECOSYSTEMS.flatMap(({ lockfiles }) => lockfiles).map((name) => `:(glob)**/${name}`)
const DEPENDENCY_FOLDERS = [...ECOSYSTEMS.flatMap(({ folders }) => folders), 'Pods', 'deps']
/** An install may write its lockfile last. */
const SAME_INSTALL_MS = 5000

export function holdsDependencies(path: string): boolean {
  return DEPENDENCY_FOLDERS.some((folder) => `/${path}`.endsWith(`/${folder}`))
}

function timesOf(folder: string, paths: string[]): number[] {
  return paths.flatMap((path) => statSync(join(folder, path), { throwIfNoEntry: false })?.mtimeMs ?? [])
}

/** A pull or a landing changes the main checkout's lockfile, and installs nothing there. */
function changedSinceInstall(lockfile: string): boolean {
  const { receipts = [], folders = [] } =
    ECOSYSTEMS.find(({ lockfiles }) => lockfiles.includes(basename(lockfile))) ?? {}
  const installs = [receipts, folders]
    .map((paths) => timesOf(dirname(lockfile), paths))
    .find((times) => times.length > 0)
  return installs !== undefined && statSync(lockfile).mtimeMs > Math.max(...installs) + SAME_INSTALL_MS
}

/** Whether the worktree's lockfiles differ from those that the main checkout's dependencies were installed from. */
export async function lockfilesDiffer(git: Git, main: string, worktree: string): Promise<boolean> {
  const checkouts = [main, worktree]
  const lists = await Promise.all(
    checkouts.map((checkout) => git.fields(checkout, ['ls-files', '-z', '--', ...LOCKFILE_PATHSPECS])),
  )
  for (const file of new Set(lists.flat())) {
    const [first, second] = await Promise.all(
      checkouts.map((checkout) => readFile(join(checkout, file)).catch(() => null)),
    )
    if (!first || !second || !first.equals(second) || changedSinceInstall(join(main, file))) return true
  }
  return false
}

export function isLockfile(path: string): boolean {
  return /(\.lock(b|file)?|[.-]lock\.(json|ya?ml|hcl)|(^|\/)(go\.sum|npm-shrinkwrap\.json))$/.test(path)
}
