// A bundle's folder holds its members, and the instruction files by which an agent that starts there gets theirs.
import { hash } from 'node:crypto'
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  statSync,
} from 'node:fs'
import { join } from 'node:path'
import { decodeText } from '../../../shared/decode-text.ts'
import type { Member } from '../../../shared/methods/worktrees.ts'
import { isClutter } from '../../platform/git/index.ts'
import { isInside, isTaken, realPath, replaceFile } from '../../platform/system/index.ts'

/** By the name that a vendor looks for: the members' files that fit, the best first, and whether it follows `@path`. */
const INSTRUCTIONS = {
  'AGENTS.md': { sources: ['AGENTS.override.md', 'AGENTS.md', 'CLAUDE.md'], imports: false },
  'CLAUDE.md': { sources: ['CLAUDE.md', '.claude/CLAUDE.md', 'AGENTS.md'], imports: true },
  'GEMINI.md': { sources: ['GEMINI.md', 'AGENTS.md', 'CLAUDE.md'], imports: true },
}
/** Codex reads this much in all, unless it is told to read more. */
export const MAX_INSTRUCTIONS_BYTES = 32 * 1024

const headingFor = (body: string): string =>
  `<!-- Written by Spinney, anew for each agent unless it was edited. ${hash('sha256', body).slice(0, 12)} -->\n`

/** It is as Spinney wrote it, and so nobody's work. */
function isGenerated(path: string): boolean {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isFile()) return false
  const text = readFileSync(path, 'utf8')
  const body = text.slice(text.indexOf('\n') + 1)
  return text === headingFor(body) + body
}

function sectionFor(
  { name, path, state }: Member,
  { sources, imports }: (typeof INSTRUCTIONS)[keyof typeof INSTRUCTIONS],
): string[] {
  // A link out of the repository could name any file of the user's.
  const isOwnFile = (file: string): boolean =>
    isInside(path, realPath(file)) && statSync(file, { throwIfNoEntry: false })?.isFile() === true
  const source = sources.find((file) => isOwnFile(join(path, file)))
  if (!source) return []
  const heading = `# ${name}\n\nFrom ${name}/${source}. It applies within ${name}/, and its paths start there.`
  if (imports && state === 'present' && /^[\w.-]+$/.test(name)) return [`${heading}\n\n@./${name}/${source}`]
  const file = join(path, source)
  const isLong = statSync(file).size > MAX_INSTRUCTIONS_BYTES
  return [
    `${heading}\n\n${isLong ? 'Read that file before you work there.' : decodeText(readFileSync(file))}`,
  ]
}

export function writeInstructions(folder: string, members: Member[]): void {
  mkdirSync(folder, { recursive: true })
  for (const [name, kind] of Object.entries(INSTRUCTIONS)) {
    const path = join(folder, name)
    if (isTaken(path) && !isGenerated(path)) continue
    const body = members.flatMap((member) => sectionFor(member, kind)).join('\n\n')
    if (body) replaceFile(path, `${headingFor(`${body}\n`)}${body}\n`)
    else rmSync(path, { force: true })
  }
}

/** Removes a folder whose members are gone, unless someone has put something there. Returns the names of that. */
export function tidyFolder(folder: string): string[] {
  if (!existsSync(folder)) return []
  for (const name of Object.keys(INSTRUCTIONS))
    if (isGenerated(join(folder, name))) rmSync(join(folder, name))
  const names = readdirSync(folder)
  const left = names.filter((name) => !isClutter(name))
  if (left.length === 0) {
    for (const name of names) rmSync(join(folder, name), { force: true })
    rmdirSync(folder)
  }
  // The trash keeps a worktree there if it is on another disk.
  return left.filter((name) => !name.startsWith('.spinney-trash-'))
}
