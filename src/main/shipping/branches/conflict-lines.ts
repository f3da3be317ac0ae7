// A conflict in text is about some lines. Taking a side there keeps what the other side changed elsewhere in the file.
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Git } from '../../platform/git/index.ts'
import { STAGES, type Entry, type Stages } from './conflict-entries.ts'
import type { FoundConflict } from './conflicts.ts'
import type { GitSide } from './paused-sides.ts'

/** Longer than any that a file has of its own. */
const MARKER_SIZE = 71
const PLACE = /^<{71}.*\r?\n([^]*?)^={71}\r?\n([^]*?)^>{71}.*\r?\n/gm
/** Up to here, `merge-file` exits with the number of conflicts. */
const MOST_CONFLICTS = 127

export type Place = Record<GitSide, string> & { line: number }

/** Null unless the conflict is one of lines. */
async function mergeLines(
  git: Git,
  checkout: string,
  { kind, path, entries }: FoundConflict,
  flag: string,
): Promise<Buffer | null> {
  if (kind !== 'changed-by-both' && kind !== 'added-by-both') return null
  const folder = await mkdtemp(join(tmpdir(), 'spinney-sides-'))
  try {
    for (const stage of STAGES) {
      const object = entries.files.get(path)?.[stage]?.object
      await writeFile(
        join(folder, stage),
        object ? (await git.run(checkout, ['cat-file', 'blob', object])).bytes : '',
      )
    }
    const files = ['ours', 'base', 'theirs'].map((stage) => join(folder, stage))
    const args = ['-c', 'merge.conflictStyle=merge', 'merge-file', '--stdout', flag, ...files]
    const { code, bytes } = await git.run(checkout, args, { expect: 'any' })
    return code >= 0 && code <= MOST_CONFLICTS ? bytes : null
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}

/** `line` is where each starts in the file as Git left it. */
export async function clashingPlaces(git: Git, checkout: string, conflict: FoundConflict): Promise<Place[]> {
  const text = (await mergeLines(git, checkout, conflict, `--marker-size=${MARKER_SIZE}`))?.toString() ?? ''
  let [line, counted] = [1, 0]
  return [...text.matchAll(PLACE)].map(({ 1: ours = '', 2: theirs = '', index }) => {
    line += text.slice(counted, index).split('\n').length - 1
    counted = index
    return { line, ours, theirs }
  })
}

function mergedMode({ base, ours, theirs }: Stages, chosen: Entry): string {
  if (chosen.mode !== base?.mode) return chosen.mode
  return (ours?.mode === base.mode ? theirs : ours)?.mode ?? chosen.mode
}

/** The file with one side's lines wherever they clash. Null if no lines do, and a side is taken whole. */
export async function withLinesOf(
  git: Git,
  checkout: string,
  conflict: FoundConflict,
  side: GitSide,
): Promise<Entry | null> {
  const stages = conflict.entries.files.get(conflict.path) ?? {}
  const chosen = stages[side]
  if (!chosen || (await clashingPlaces(git, checkout, conflict)).length === 0) return null
  const input = await mergeLines(git, checkout, conflict, `--${side}`)
  if (!input) return null
  const object = await git.text(checkout, ['hash-object', '-w', '--no-filters', '--stdin'], { input })
  return { mode: mergedMode(stages, chosen), object }
}
