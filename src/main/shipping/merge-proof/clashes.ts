// In a busy file, hundreds of the base's commits conflict with a branch at the same place and in the same way. They
// differ only where the branch has no say, so the first and the last of such a run speak for those between.
import { createHash } from 'node:crypto'
import type { Laboratory } from './laboratory.ts'

export interface Clash {
  /** Of a commit of the base, and of its merge with the branch. */
  tree: string
  merged: string
  conflicts: string[]
}

/** With this much context, a patch shows the base's side of each conflict whole. */
const PATCH = ['diff-tree', '-p', '--no-renames', '--unified=1000000']
const OPENS = '+<<<<<<< '

/** What the merge changes and where it conflicts, without line numbers. Null if a conflict is not one of lines. */
async function describe({ git, cwd, env }: Laboratory, clash: Clash): Promise<string | null> {
  const { bytes } = await git.run(cwd, [...PATCH, clash.tree, clash.merged], { env })
  const files = `\n${bytes.toString('latin1')}`.split('\ndiff --git ').slice(1)
  const marked = files.filter((patch) => patch.includes(`\n${OPENS}`))
  if (clash.conflicts.length === 0 || marked.length !== clash.conflicts.length) return null
  const digest = createHash('sha256')
  let isInConflict = false
  for (const line of files.join('\n').split('\n')) {
    // The opening marker names the commit.
    if (line.startsWith(OPENS)) isInConflict = true
    else if (isInConflict || /^[+-]/.test(line)) digest.update(`${line}\n`)
    if (line.startsWith('+>>>>>>> ')) isInConflict = false
  }
  return digest.digest('hex')
}

/** Leaves out each that clashes just as both of its neighbours do. */
export async function withoutRepeats(lab: Laboratory, clashes: Clash[]): Promise<Clash[]> {
  if (clashes.length < 3) return clashes
  const ways: (string | null)[] = []
  for (const clash of clashes) ways.push(await describe(lab, clash))
  return clashes.filter((_, at) => !ways[at] || ways[at] !== ways[at - 1] || ways[at] !== ways[at + 1])
}
