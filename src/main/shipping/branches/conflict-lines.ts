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

/** A file that was renamed differently has each side under another name. */
function sidesOf({ kind, path, entries }: FoundConflict): Stages {
  if (kind !== 'renamed') return entries.files.get(path) ?? {}
  const all = [...entries.files.values()]
  return Object.fromEntries(STAGES.map((stage) => [stage, all.find((each) => each[stage])?.[stage]]))
}

const hasLines = ({ kind }: FoundConflict): boolean => kind === 'changed-by-both' || kind === 'added-by-both'

/** Null if a side is not text. */
async function mergeLines(git: Git, checkout: string, stages: Stages, flag: string): Promise<Buffer | null> {
  const folder = await mkdtemp(join(tmpdir(), 'spinney-sides-'))
  try {
    for (const stage of STAGES) {
      const object = stages[stage]?.object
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
  if (!hasLines(conflict)) return []
  const text =
    (await mergeLines(git, checkout, sidesOf(conflict), `--marker-size=${MARKER_SIZE}`))?.toString() ?? ''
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

/** The file with one side's lines wherever they clash. Null if the conflict is not one of lines, and a side is taken whole. */
export async function withLinesOf(
  git: Git,
  checkout: string,
  conflict: FoundConflict,
  side: GitSide,
): Promise<Entry | null> {
  const stages = sidesOf(conflict)
  const chosen = stages[side]
  const isRenamedFile =
    conflict.kind === 'renamed' && STAGES.every((stage) => stages[stage]?.mode.startsWith('100'))
  if (!chosen || !(isRenamedFile || (await clashingPlaces(git, checkout, conflict)).length > 0)) return null
  const input = await mergeLines(git, checkout, stages, `--${side}`)
  if (!input) return null
  const object = await git.text(checkout, ['hash-object', '-w', '--no-filters', '--stdin'], { input })
  return { mode: mergedMode(stages, chosen), object }
}
