import { decodeText } from '../../../shared/decode-text.ts'
import type { Git } from './runner.ts'

const MAX_FILE_BYTES = 2_000_000
const MAX_TOTAL_BYTES = 30_000_000
const NO_FILE = '000000'
const PLAIN_FILE = /^100/

export interface ChangedText {
  path: string
  /** Differs from `path` after a rename. */
  oldPath: string
  /** Null where it does not exist. Empty if it is no text, or was not read. */
  before: string | null
  after: string | null
  /** It is too large, or the diff is. */
  unread: boolean
}

interface Side {
  mode: string
  object: string
}

async function listChanges(
  git: Git,
  cwd: string,
  trees: [string, string],
): Promise<{ path: string; oldPath: string; sides: [Side, Side] }[]> {
  const fields = (await git.fields(cwd, ['diff-tree', '-r', '-z', '--find-renames', ...trees])).values()
  const nextField = (): string => fields.next().value ?? ''
  return Array.from(fields, (line) => {
    const [oldMode = '', mode = '', oldObject = '', object = '', status = ''] = line.slice(1).split(' ')
    const oldPath = nextField()
    return {
      oldPath,
      path: status.startsWith('R') ? nextField() : oldPath,
      sides: [
        { mode: oldMode, object: oldObject },
        { mode, object },
      ],
    }
  })
}

/** The smallest first, so that a few huge files cannot keep the rest from being read. */
async function readBlobs(git: Git, cwd: string, objects: string[]): Promise<Map<string, string>> {
  const texts = new Map<string, string>()
  if (objects.length === 0) return texts
  const listing = await git.text(cwd, ['cat-file', '--batch-check=%(objectname) %(objectsize)'], {
    input: `${objects.join('\n')}\n`,
  })
  let total = 0
  const chosen = listing
    .split('\n')
    .map((line) => line.split(' '))
    .map(([object = '', size]) => ({ object, size: Number(size) }))
    .filter(({ size }) => size <= MAX_FILE_BYTES)
    .sort((first, second) => first.size - second.size)
    .filter(({ size }) => {
      total += size
      return total <= MAX_TOTAL_BYTES
    })
  const input = chosen.map(({ object }) => `${object}\n`).join('')
  const { bytes } = await git.run(cwd, ['cat-file', '--batch'], { input })
  let offset = 0
  for (const { object, size } of chosen) {
    const start = bytes.indexOf('\n', offset) + 1
    const text = decodeText(bytes.subarray(start, start + size))
    texts.set(object, text.includes('\0') ? '' : text)
    offset = start + size + 1
  }
  return texts
}

/** The files that differ between two trees, each with both its texts if `wantsText` says so. */
export async function changedTexts(
  git: Git,
  cwd: string,
  trees: [from: string, to: string],
  wantsText: (path: string) => boolean,
): Promise<ChangedText[]> {
  const changes = await listChanges(git, cwd, trees)
  const objectsOf = ({ path, sides }: (typeof changes)[number]): string[] =>
    wantsText(path) ? sides.filter(({ mode }) => PLAIN_FILE.test(mode)).map(({ object }) => object) : []
  const texts = await readBlobs(git, cwd, [...new Set(changes.flatMap(objectsOf))])
  return changes.map((change) => {
    const { path, oldPath, sides } = change
    const unread = objectsOf(change).some((object) => !texts.has(object))
    const textOf = ({ mode, object }: Side): string | null => {
      if (mode === NO_FILE) return null
      return unread ? '' : (texts.get(object) ?? '')
    }
    return { path, oldPath, before: textOf(sides[0]), after: textOf(sides[1]), unread }
  })
}
