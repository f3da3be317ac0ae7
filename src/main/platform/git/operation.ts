import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { gitDirOf } from './git-dir.ts'
import type { Git } from './runner.ts'

export type Operation = 'rebase' | 'merge' | 'cherry-pick' | 'revert' | 'bisect'

/** These are files however the repository stores its refs. */
const FILES: Record<string, Operation> = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
}
const REFS: Record<string, Operation> = { CHERRY_PICK_HEAD: 'cherry-pick', REVERT_HEAD: 'revert' }
/** Between two picks of a series, only its list is there. */
const FILES_BETWEEN_STEPS: Record<string, Operation> = { sequencer: 'cherry-pick', BISECT_LOG: 'bisect' }

/** What Git has paused in a checkout, waiting for the user. */
export async function operationInProgress(git: Git, checkout: string): Promise<Operation | null> {
  const gitDir = gitDirOf(checkout)
  const byFile = (files: Record<string, Operation>): Operation | undefined =>
    Object.entries(files).find(([file]) => existsSync(join(gitDir, file)))?.[1]
  const byRef = async (): Promise<Operation | undefined> => {
    const input = `${Object.keys(REFS).join('\n')}\n`
    const types = await git.text(checkout, ['cat-file', '--batch-check=%(objecttype)'], { input })
    return Object.values(REFS)[types.split('\n').indexOf('commit')]
  }
  return byFile(FILES) ?? (await byRef()) ?? byFile(FILES_BETWEEN_STEPS) ?? null
}
