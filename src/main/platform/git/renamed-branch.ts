import { HEADS, resolveCommit } from './refs.ts'
import type { Git } from './runner.ts'

/** What a branch that is gone is called now, if it was renamed after `since`. A reflog moves with its branch. */
export async function renamedTo(git: Git, cwd: string, name: string, since: number): Promise<string | null> {
  if (await resolveCommit(git, cwd, HEADS + name)) return null
  const entries = await git.text(cwd, [
    ...['log', '--walk-reflogs', `--glob=${HEADS}*`, '--no-show-signature', '--format=%gD', '--date=unix'],
    ...['--fixed-strings', `--grep-reflog=Branch: renamed ${HEADS}${name} to `, '--'],
  ])
  const renames = [...entries.matchAll(/^(?:refs\/heads\/)?(.+)@\{(\d+)\}$/gm)]
  return renames.find(([, , seconds]) => Number(seconds) >= Math.floor(since / 1000))?.[1] ?? null
}
