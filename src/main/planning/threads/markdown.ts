import { mkdir, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import type { BacklogTask, Note, Thread } from '../../../shared/methods/threads.ts'
import { resolveInside } from '../../checkouts/files/index.ts'
import type { Held } from '../../checkouts/worktrees/index.ts'
import { commitFromCopy, gitMessage, runOnPaths } from '../../platform/git/index.ts'
import { isTaken } from '../../platform/system/index.ts'
import { refuseOperation } from '../../shipping/branches/index.ts'

const indented = (text: string): string => text.trim().replace(/\n(?=.)/g, '\n  ')

export function toMarkdown(
  { title, plan }: Thread,
  tasks: BacklogTask[],
  notes: Note[],
  generalPlan: string = '',
): string {
  const taskLines = tasks.map(({ id, title, detail, state, claimedBy, dependsOn }) => {
    const facts = [
      id,
      dependsOn.length > 0 && `after ${dependsOn.join(', ')}`,
      state === 'claimed' && `claimed by ${claimedBy}`,
    ]
    const line = `- [${state === 'done' ? 'x' : ' '}] ${title} (${facts.filter(Boolean).join('; ')})`
    return detail.trim() ? `${line}\n\n  ${indented(detail)}\n` : line
  })
  const noteLines = notes.map(({ text, author }) => `- ${author}: ${indented(text)}`)
  const section = (heading: string, lines: string[]): string =>
    lines.length > 0 ? `## ${heading}\n\n${lines.join('\n').trim()}` : ''
  const parts = [
    `# ${title}`,
    plan.trim(),
    section('The project’s general plan', [generalPlan.trim()].filter(Boolean)),
    section('Tasks', taskLines),
    section('Notes', noteLines),
  ]
  return `${parts.filter(Boolean).join('\n\n')}\n`
}

/** Commits one file, and leaves whatever else is staged or changed as it is. */
export async function commitFile(
  { git, worktree }: Held,
  path: string,
  text: string,
  message: string,
): Promise<string> {
  await refuseOperation({ git, worktree })
  const file = resolveInside(worktree.path, path)
  const status = ['--literal-pathspecs', 'status', '--porcelain', '--ignored', '--untracked-files=all']
  const changes = (): Promise<string> => git.text(worktree.path, [...status, '--', path])
  if (isTaken(file) && (await changes()))
    throw new SpinneyError(
      'uncommitted-changes',
      `${path} holds changes that are not committed.`,
      'Commit or move it first.',
    )
  await mkdir(dirname(file), { recursive: true })
  await writeFile(file, text)
  if (await changes()) {
    const result = await commitFromCopy(git, {
      stage: (env) => runOnPaths(git, worktree.path, ['add', '--force'], [path], { env }),
      args: ['commit', '--quiet', '--file=-', '--only', '--', `:(literal)${path}`],
      message,
    })
    if (result.code !== 0)
      throw new SpinneyError(
        'commit-failed',
        `${path} is written, but its commit was refused:\n${gitMessage(result)}`,
        'Mend that, then commit it.',
      )
  }
  return git.text(worktree.path, ['rev-parse', 'HEAD'])
}
