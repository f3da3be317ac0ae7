// What the window shows of a conflict: for each side, what taking it gives.
import { MAX_TEXT_FILE_BYTES } from '../../../shared/limits.ts'
import type { ConflictSide, ConflictSides } from '../../../shared/methods/paused.ts'
import type { PausedOperation } from '../../../shared/methods/review.ts'
import { contentOf } from '../../checkouts/files/index.ts'
import { GITLINK, type Git } from '../../platform/git/index.ts'
import { clashingPlaces } from './conflict-lines.ts'
import type { FoundConflict } from './conflicts.ts'
import { gitSideOf, type GitSide } from './paused-sides.ts'

const LINK = '120000'

async function wholeSide(
  git: Git,
  checkout: string,
  conflict: FoundConflict,
  side: GitSide,
): Promise<ConflictSide> {
  const files = [...conflict.entries.files].flatMap(([path, { [side]: entry }]) =>
    entry ? [{ path, ...entry }] : [],
  )
  const [first] = files
  if (!first) return null
  const { path, mode, object } = first
  if (conflict.kind === 'file-or-folder' && path !== conflict.path)
    return { path: conflict.path, content: { kind: 'folder', files: files.map((file) => file.path) } }
  if (mode === GITLINK) return { path, content: { kind: 'text', text: `Submodule at ${object}` } }
  if (mode === LINK)
    return {
      path,
      content: { kind: 'text', text: `Link to ${await git.text(checkout, ['cat-file', 'blob', object])}` },
    }
  const size = Number(await git.text(checkout, ['cat-file', '-s', object]))
  const read = async (): Promise<Buffer> => (await git.run(checkout, ['cat-file', 'blob', object])).bytes
  return { path, content: await contentOf(path, size, read) }
}

export async function readSides(
  git: Git,
  checkout: string,
  operation: PausedOperation,
  conflict: FoundConflict,
): Promise<ConflictSides> {
  const [own, other] = [gitSideOf(operation, 'mine'), gitSideOf(operation, 'theirs')]
  const places = await clashingPlaces(git, checkout, conflict)
  const size = places.reduce((sum, { ours, theirs }) => sum + ours.length + theirs.length, 0)
  if (places.length > 0 && size <= MAX_TEXT_FILE_BYTES)
    return { places: places.map((place) => ({ line: place.line, mine: place[own], theirs: place[other] })) }
  return {
    mine: await wholeSide(git, checkout, conflict, own),
    theirs: await wholeSide(git, checkout, conflict, other),
  }
}
