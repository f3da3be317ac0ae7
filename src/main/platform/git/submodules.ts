// A merge moves a submodule's pointer and leaves its files behind. Committing everything would then move it back.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import { listSome } from '../../../shared/text.ts'
import type { HeldGit } from './held.ts'
import { GITLINK, readIndex } from './index-entries.ts'
import { isAncestor, resolveCommit } from './refs.ts'
import { gitMessage, type Git } from './runner.ts'

interface Submodule {
  path: string
  recorded: string
  /** Null if it is not checked out. */
  head: string | null
}

async function readSubmodules(git: Git, checkout: string): Promise<Submodule[]> {
  if (!existsSync(join(checkout, '.gitmodules'))) return []
  const links = (await readIndex(git, checkout)).filter(({ mode, tag }) => mode === GITLINK && tag === 'H')
  return Promise.all(
    links.map(async ({ path, object }) => ({
      path,
      recorded: object,
      head: existsSync(join(checkout, path, '.git'))
        ? await resolveCommit(git, join(checkout, path), 'HEAD')
        : null,
    })),
  )
}

/** Checks out those that came in since `before`, and moves those that nobody has moved since. Returns warnings. */
export async function catchUpSubmodules(git: HeldGit, before: string): Promise<string[]> {
  const { checkout } = git
  const warnings: string[] = []
  for (const { path, recorded, head } of await readSubmodules(git, checkout)) {
    const was = await git.text(checkout, ['rev-parse', '--quiet', '--verify', `${before}:${path}`], {
      expect: [1],
    })
    // One that was left empty stays so.
    if (head === recorded || was === recorded || (head === null && was)) continue
    if (head !== null && head !== was) {
      warnings.push(
        `The submodule ${path} is on a commit of your own, so it was not moved to the one that came in.`,
      )
      continue
    }
    const args = [
      'submodule',
      '--quiet',
      'update',
      '--init',
      '--checkout',
      '--recursive',
      '--',
      `:(literal)${path}`,
    ]
    const result = await git.run(checkout, args, { slow: true, expect: 'any' })
    if (result.code !== 0) warnings.push(`The submodule ${path} could not be updated: ${gitMessage(result)}`)
  }
  return warnings
}

/** Before staging everything. A submodule that does not have its recorded commit in its history would undo that. */
export async function refuseLaggingSubmodules(git: Git, checkout: string): Promise<void> {
  const lagging: string[] = []
  for (const { path, recorded, head } of await readSubmodules(git, checkout))
    if (head && !(await isAncestor(git, join(checkout, path), recorded, head).catch(() => false)))
      lagging.push(path)
  if (lagging.length === 0) return
  throw new SpinneyError(
    'submodule-behind',
    `The submodule ${listSome(lagging)} lacks the commit that this branch records for it, so committing it would undo that.`,
    'Run `git submodule update` there, or stage the submodule if you do mean to move it back.',
  )
}
