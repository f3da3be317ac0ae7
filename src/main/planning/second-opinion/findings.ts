import { isAbsolute, posix, relative } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import { linesOf, MAX_CODE_CHARS } from '../../../shared/following-lines.ts'
import type { Comment } from '../../../shared/methods/review.ts'
import type { Finding } from '../../../shared/methods/second-opinion.ts'
import { count } from '../../../shared/text.ts'
import type { Git } from '../../platform/git/index.ts'
import { contentInTree } from '../../shipping/review/index.ts'

const wrong = (message: string): SpinneyError =>
  new SpinneyError(
    'invalid-finding',
    message,
    'Correct it, or put it in the summary, then hand all of it in again.',
  )

/** A finding as a comment on the lines that the reviewer was shown. One that names no real line is refused. */
export async function asComment(
  git: Git,
  checkout: string,
  trees: { before: string; after: string },
  { path: named, line: firstLine, endLine = firstLine, text }: Finding,
): Promise<Omit<Comment, 'id'>> {
  const path = posix.normalize((isAbsolute(named) ? relative(checkout, named) : named).replaceAll('\\', '/'))
  if (/^\.\.(\/|$)/.test(path)) throw wrong(`${named} is outside this worktree.`)
  const now = await contentInTree(git, checkout, trees.after, path)
  const content = now ?? (await contentInTree(git, checkout, trees.before, path))
  if (content?.kind !== 'text') throw wrong(`${named} is no text file of this branch.`)
  const lines = linesOf(content.text.replace(/\r?\n$/, ''))
  if (firstLine > lines.length)
    throw wrong(`${path} has ${count(lines.length, 'line')}, so no line ${firstLine}.`)
  const line = Math.min(Math.max(endLine, firstLine), lines.length)
  const code = lines
    .slice(firstLine - 1, line)
    .join('\n')
    .slice(0, MAX_CODE_CHARS)
  return { path, side: now ? 'after' : 'before', firstLine, line, code, text }
}
