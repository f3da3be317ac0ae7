import { HEADS } from './refs.ts'
import type { Git } from './runner.ts'

/** The commits that a branch has been at, newest first. */
export async function pastTips(git: Git, cwd: string, branch: string): Promise<string[]> {
  const past = await git.text(cwd, ['rev-list', '--walk-reflogs', '--max-count=1000', HEADS + branch, '--'])
  return past.split('\n').filter(Boolean)
}

export async function onceHeld(git: Git, cwd: string, branch: string, commit: string): Promise<boolean> {
  const input = [commit, ...(await pastTips(git, cwd, branch)).map((tip) => `^${tip}`), ''].join('\n')
  return (await git.text(cwd, ['rev-list', '--max-count=1', '--stdin'], { input })) === ''
}
