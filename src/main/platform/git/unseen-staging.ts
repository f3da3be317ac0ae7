// The window shows a file as HEAD has it against the disk. A version that was staged and then edited again is neither.
import { SpinneyError } from '../../../shared/errors.ts'
import { listSome } from '../../../shared/text.ts'
import type { Environment } from '../system/index.ts'
import type { Git } from './runner.ts'
import type { StatusEntry } from './status.ts'

const PATCH = ['-p', '--unified=0', '--no-renames', '--no-ext-diff', '--no-textconv', '--ignore-submodules']

/** Whether the staged change adds or removes a line that a later edit took back, and that so shows nowhere. */
async function isUnseen(git: Git, checkout: string, path: string, env: Environment): Promise<boolean> {
  async function changedLines(command: string[]): Promise<Set<string>> {
    const { bytes } = await git.run(checkout, [...command, ...PATCH, '--', `:(literal)${path}`], { env })
    const patch = bytes.toString('latin1')
    if (/^Binary files /m.test(patch)) return new Set(['binary'])
    return new Set(patch.slice(patch.indexOf('\n@@')).match(/^[+-].*/gm))
  }
  const [staged, since, shown] = await Promise.all([
    changedLines(['diff-index', '--cached', 'HEAD']),
    changedLines(['diff-files']),
    changedLines(['diff-index', 'HEAD']),
  ])
  if (staged.has('binary') && since.has('binary')) return true
  const opposite = (line: string): string => (line.startsWith('+') ? '-' : '+') + line.slice(1)
  return [...staged].some((line) => since.has(opposite(line)) && !shown.has(line))
}

export async function refuseUnseenStaging(
  git: Git,
  checkout: string,
  status: StatusEntry[],
  env: Environment,
): Promise<void> {
  const unseen: string[] = []
  for (const { path, staged } of status)
    if (staged === 'partly' && (await isUnseen(git, checkout, path, env))) unseen.push(path)
  if (unseen.length === 0) return
  throw new SpinneyError(
    'staged-unseen',
    `An earlier version of ${listSome(unseen)} is staged, which the diff does not show.`,
    'Tick the file to take it as it is now, or unstage it.',
  )
}
