// Git names the files that hold the text, and their lines are then read here until there are enough. Asked for the
// lines, Git would print every one, however many and however long.
import { lstat, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Output } from '../../../shared/contract.ts'
import { MAX_SEARCH_HITS } from '../../../shared/limits.ts'
import type { TextHit } from '../../../shared/methods/files.ts'
import type { Git } from '../../platform/git/index.ts'
import { contentOf } from './content.ts'

const EXCERPT = { before: 36, length: 160 }

async function filesHolding(
  git: Git,
  checkout: string,
  text: string,
  anyCase: boolean,
  signal: AbortSignal,
): Promise<string[]> {
  const grep = ['grep', '--files-with-matches', '-z', '-I', '--fixed-strings', '--no-recurse-submodules']
  const pattern = [...(anyCase ? ['--ignore-case'] : []), '-e', text]
  const run = (...scope: string[]): Promise<string[]> =>
    git.fields(checkout, [...grep, ...scope, ...pattern], { expect: [1], signal })
  // With `--untracked`, Git leaves out tracked files that an ignore rule matches.
  const found = await Promise.all([run(), run('--untracked')])
  return [...new Set(found.flat())].sort()
}

/** None for a file that the editor could not open. */
async function linesOf(checkout: string, path: string): Promise<string[]> {
  const file = join(checkout, path)
  const stats = await lstat(file).catch(() => null)
  if (!stats?.isFile()) return []
  const content = await contentOf(path, stats.size, () => readFile(file))
  return content.kind === 'text' ? content.text.split('\n') : []
}

function excerptOf(line: string, column: number): string {
  const indent = line.length - line.trimStart().length
  const earliest = column - EXCERPT.before
  const nextWord = earliest + line.slice(earliest, column).indexOf(' ') + 1
  const start = earliest <= indent ? indent : nextWord
  return (start > indent ? '…' : '') + line.slice(start, start + EXCERPT.length).trimEnd()
}

export async function searchText(
  git: Git,
  checkout: string,
  text: string,
  signal: AbortSignal,
): Promise<Output<'files.searchText'>> {
  const anyCase = text === text.toLowerCase()
  const hits: TextHit[] = []
  for (const path of await filesHolding(git, checkout, text, anyCase, signal)) {
    signal.throwIfAborted()
    for (const [index, line] of (await linesOf(checkout, path)).entries()) {
      const column = (anyCase ? line.toLowerCase() : line).indexOf(text)
      if (column < 0) continue
      if (hits.length === MAX_SEARCH_HITS) return { hits, more: true }
      hits.push({ path, line: index + 1, excerpt: excerptOf(line, column) })
    }
  }
  return { hits, more: false }
}
