// A checkout and its Git folder name each other, and so do each submodule and its repository. When one side has
// moved, `git worktree repair` mends only the first pair.
import { existsSync, lstatSync, readFileSync } from 'node:fs'
import { join, relative, sep } from 'node:path'
import { replaceFile } from '../system/index.ts'
import { GITLINK, readIndex } from './index-entries.ts'
import type { Git } from './runner.ts'

const withSlashes = (path: string): string => path.replaceAll(sep, '/')

interface Places {
  gitDir: string
  /** Where the checkout is to be. */
  path: string
  /** Where its files are now, if they have yet to be moved there. */
  files?: string
}

async function relinkSubmodules(git: Git, { gitDir, path, files = path }: Places): Promise<void> {
  const modules = join(gitDir, 'modules')
  if (!existsSync(modules)) return
  const index = await readIndex(git, files, { env: { GIT_DIR: gitDir, GIT_WORK_TREE: files } })
  for (const entry of index.filter(({ mode }) => mode === GITLINK)) {
    const link = join(files, entry.path, '.git')
    if (!lstatSync(link, { throwIfNoEntry: false })?.isFile()) continue
    // A submodule's name, or a folder above it, may itself contain `modules`.
    const [, ...parts] = readFileSync(link, 'utf8').trimEnd().split('/modules/')
    const ownGitDir = parts
      .map((_part, from) => join(modules, parts.slice(from).join('/modules/')))
      .find((candidate) => existsSync(join(candidate, 'HEAD')))
    if (!ownGitDir) continue
    const ownPath = join(path, entry.path)
    replaceFile(link, `gitdir: ${withSlashes(relative(ownPath, ownGitDir))}\n`)
    const setting = ['core.worktree', withSlashes(relative(ownGitDir, ownPath))]
    await git.run(files, ['config', '--file', join(ownGitDir, 'config'), ...setting])
    await relinkSubmodules(git, { gitDir: ownGitDir, path: ownPath, files: join(files, entry.path) })
  }
}

/** Ties a worktree to its Git folder, wherever the two were before. It can be repeated. */
export async function relinkWorktree(git: Git, places: Places): Promise<void> {
  const { gitDir, path, files = path } = places
  replaceFile(join(gitDir, 'gitdir'), `${withSlashes(join(path, '.git'))}\n`)
  replaceFile(join(files, '.git'), `gitdir: ${withSlashes(gitDir)}\n`)
  await relinkSubmodules(git, places)
}
