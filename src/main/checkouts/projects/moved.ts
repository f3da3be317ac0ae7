// How a repository is known again after it was moved or renamed.
import { existsSync, readFileSync, rmSync } from 'node:fs'
import { basename, dirname, join, relative, resolve } from 'node:path'
import type { Project } from '../../../shared/methods/projects.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { listGitWorktrees } from '../../platform/git/index.ts'
import { newId, replaceFile } from '../../platform/system/index.ts'

type Deps = Pick<Foundations, 'git' | 'store'>

const markerIn = (commonDir: string): string => join(commonDir, 'spinney-project')

/** The project's id, and then a word that a copy of the folder shares and a fresh clone does not. */
const markOf = (commonDir: string): string =>
  existsSync(markerIn(commonDir)) ? readFileSync(markerIn(commonDir), 'utf8') : ''

const bearsMark = (commonDir: string, id: string): boolean => markOf(commonDir).startsWith(`${id} `)

/** A repository that cannot be written to is still known by its worktrees. */
export function mark({ id, commonDir }: Project): void {
  try {
    if (!bearsMark(commonDir, id)) replaceFile(markerIn(commonDir), `${id} ${newId()}`)
  } catch {
    return
  }
}

export function unmark({ commonDir }: Project): void {
  rmSync(markerIn(commonDir), { force: true })
}

function checkoutsOf({ store }: Deps, { id }: Project): string[] {
  return store
    .all<{ path: string }>('SELECT path FROM worktrees WHERE projectId = ?', id)
    .map(({ path }) => path)
}

/** The project whose repository this was, and in whose place there is now none or another. */
export async function formerProject(
  deps: Deps,
  commonDir: string,
  all: Project[],
): Promise<Project | undefined> {
  const marked = all.find(({ id }) => bearsMark(commonDir, id))
  if (marked && markOf(marked.commonDir) !== markOf(commonDir)) return marked
  const missing = all.filter((project) => project.missing)
  if (missing.length === 0) return undefined
  const linked = (await listGitWorktrees(deps.git, commonDir)).slice(1).map(({ path }) => path)
  return missing.find((project) => checkoutsOf(deps, project).some((path) => linked.includes(path)))
}

/** The Git folder of a missing project that has moved together with `folder`, which lies in one of its worktrees. */
export function movedAlong(deps: Deps, folder: string, all: Project[]): string | undefined {
  let top = resolve(folder)
  while (!existsSync(join(top, '.git')) && dirname(top) !== top) top = dirname(top)
  return all
    .filter(({ missing }) => missing)
    .flatMap((project) =>
      checkoutsOf(deps, project)
        .map((path) => resolve(top, relative(path, project.commonDir)))
        .filter((commonDir) => bearsMark(commonDir, project.id)),
    )[0]
}

/** The outermost folder that has moved, given one that lies in it. */
export function widenMove(from: string, to: string): { from: string; to: string } {
  const movedWithParent = basename(from) === basename(to) && !existsSync(dirname(from))
  return movedWithParent ? widenMove(dirname(from), dirname(to)) : { from, to }
}
