// What a paused rebase has written down. Git has no command that prints it, and it is in files however the
// repository stores its refs.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { replaceFile } from '../system/index.ts'
import { HEADS } from './refs.ts'

function stateFile(gitDir: string, name: string): string | undefined {
  return ['rebase-merge', 'rebase-apply']
    .map((folder) => join(gitDir, folder, name))
    .find((path) => existsSync(path))
}

export function readRebaseState(gitDir: string, name: string): string[] {
  const file = stateFile(gitDir, name)
  return file ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : []
}

/** The branch that the rebase will move when it ends or is given up, and where that was at its start. */
export function branchUnderRebase(gitDir: string): { branch: string; head: string } | null {
  const [[name], [head]] = [readRebaseState(gitDir, 'head-name'), readRebaseState(gitDir, 'orig-head')]
  return name?.startsWith(HEADS) && head ? { branch: name.slice(HEADS.length), head } : null
}

export function setBranchUnderRebase(gitDir: string, branch: string): void {
  const file = stateFile(gitDir, 'head-name')
  if (file) replaceFile(file, `${HEADS}${branch}\n`)
}

/** The commits that a paused rebase, or a series of cherry-picks or reverts, has yet to apply. */
export function commitsToCome(gitDir: string): string[] {
  const series = join(gitDir, 'sequencer', 'todo')
  const steps = existsSync(series)
    ? readFileSync(series, 'utf8').split('\n')
    : readRebaseState(gitDir, 'git-rebase-todo')
  return steps.flatMap((step) => /^[a-z]+ (?:-[Cc] )?([0-9a-f]{4,})(?: |$)/.exec(step)?.[1] ?? [])
}
