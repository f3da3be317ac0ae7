import { SpinneyError } from '../../../shared/errors.ts'

const FILLER = new Set(
  'a an the to of in on for and or with please that this it is be as at by from so can you we i'.split(' '),
)
const MAX_NAME_WORDS = 5
const MAX_NAME_CHARS = 40
/** A ref is a file, whose name holds 255 bytes, with `.lock` after it. */
const MAX_BRANCH_BYTES = 200
const MAX_TITLE_CHARS = 80
/** Git's rules for a ref's name, and also nothing that reads as an option, as HEAD or as a commit, which forges refuse. */
const INVALID_BRANCH =
  /^$|^-|^(@|HEAD|[0-9a-f]{40}|[0-9a-f]{64})$|^refs\/|[\x00-\x20\x7f-\x9f~^:?*[\\]|\.\.|@\{|\/\/|^\/|\/$|\.$|(^|\/)\.|\.lock(\/|$)/

function firstLine(task: string): string {
  return task.trim().split('\n')[0]?.trim() ?? ''
}

function cut(text: string, chars: number): string {
  return [...text].slice(0, chars).join('')
}

export function titleFrom(task: string): string {
  const line = firstLine(task)
  return [...line].length > MAX_TITLE_CHARS ? `${cut(line, MAX_TITLE_CHARS - 1).trimEnd()}…` : line
}

export function isValidBranch(name: string): boolean {
  return !INVALID_BRANCH.test(name) && Buffer.byteLength(name) <= MAX_BRANCH_BYTES
}

export function checkBranchName(name: string): void {
  if (isValidBranch(name)) return
  throw new SpinneyError(
    'invalid-branch-name',
    `“${cut(name, 80)}” is not a valid branch name.`,
    `Use at most ${MAX_BRANCH_BYTES} bytes, with no leading dash, no spaces, and none of ~ ^ : ? * [ \\ or two dots in a row.`,
  )
}

/** An existing branch that keeps `name` from being made: `rel` beside `rel/1`, or the same name in another case. */
export function clashingBranch(name: string, existing: string[]): string | undefined {
  const wanted = name.toLowerCase()
  return existing.find((branch) => {
    const other = branch.toLowerCase()
    return (
      branch !== name &&
      (other === wanted || other.startsWith(`${wanted}/`) || wanted.startsWith(`${other}/`))
    )
  })
}

/** `name`, else `name-2`, `name-3` and so on. */
export function firstFree(name: string, isTaken: (candidate: string) => boolean): string {
  for (let number = 1; ; number++) {
    const candidate = number === 1 ? name : `${name}-${number}`
    if (!isTaken(candidate)) return candidate
  }
}

export function suggestBranch(task: string, existing: string[]): string {
  const plain = firstLine(task)
    .toLowerCase()
    .normalize('NFD')
    .replace(/(?<=[a-z])\p{M}+|['’]/gu, '')
    .normalize('NFC')
  const words = (plain.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).filter((word) => !FILLER.has(word))
  const name = cut(words.slice(0, MAX_NAME_WORDS).join('-'), MAX_NAME_CHARS).replace(/-$/, '') || 'worktree'
  return firstFree(
    name,
    (candidate) => existing.includes(candidate) || clashingBranch(candidate, existing) !== undefined,
  )
}

/** Safe on every file system, and in the user's own unquoted scripts. */
export function folderName(branch: string): string {
  const name =
    cut(branch.replace(/[^\p{L}\p{M}\p{N}._-]+/gu, '-'), 50).replace(/^[.-]+|[.-]+$/g, '') || 'worktree'
  return /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(name) ? `_${name}` : name
}
