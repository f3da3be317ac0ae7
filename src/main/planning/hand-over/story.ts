// What an agent is told when it takes over: all that applied to the one before it, and how far that one got.
import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { aboutMember } from '../../../shared/members.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { byteLength, fenced, fitted, oneLine, quoted } from '../../../shared/quoting.ts'
import { attachmentsFolder } from '../../checkouts/environments/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { operationInProgress, ownCommits } from '../../platform/git/index.ts'
import { newId } from '../../platform/system/index.ts'
import type { Legacy } from '../../running/agents/index.ts'
import type { Changes, Scopes } from '../../shipping/review/index.ts'
import { notesIn, plansIn, type ReadingDeps, type StoredTask } from '../threads/index.ts'

export type StoryDeps = Foundations & ReadingDeps & { changes: Changes; scopes: Scopes }

export interface Handed extends Legacy {
  worktree: Worktree
  /** The agent that had the work, if there was one. */
  from: string | null
  claims: StoredTask[]
}

const LAST_EXCHANGES = 12
const EXCHANGE_CHARS = 6000
/** For the opening, the headings and the notes that say what was cut. */
const FRAME_BYTES = 2000

/** The end of a message says where things stand, and in an earlier hand-over it holds that one's exchanges. */
function shortened(text: string): string {
  if (text.length <= EXCHANGE_CHARS) return text
  return `${text.slice(0, EXCHANGE_CHARS / 4)}\n[…]\n${text.slice((-EXCHANGE_CHARS * 3) / 4)}`.toWellFormed()
}

function exchangesOf({ exchanges, output, task, from }: Handed): string {
  if (exchanges.length === 0) return output && `The end of its terminal:\n\n${quoted(output)}`
  const [first, ...later] = exchanges.filter(({ text }) => text.trim() !== task.trim())
  // With no task on record, the first message was the task.
  const shown =
    task && later.length >= LAST_EXCHANGES
      ? later.slice(-LAST_EXCHANGES)
      : [first ?? [], later.slice(-LAST_EXCHANGES)].flat()
  return shown
    .map(({ by, text }) => `${by === 'user' ? 'The user' : from}:\n${quoted(shortened(text))}`)
    .join('\n\n')
}

async function diffOf({ git, changes, scopes }: StoryDeps, worktree: Worktree): Promise<string> {
  const [{ from }, files, uncommitted, paused] = await Promise.all([
    scopes.range(worktree, 'all'),
    changes.files(worktree, 'all'),
    changes.status(worktree.path),
    operationInProgress(git, worktree.path),
  ])
  const commits = await ownCommits(git, worktree.path, from, 'HEAD')
  const loose = new Set(uncommitted.map(({ path }) => path))
  const fileLines = files.map(
    ({ path, status, added, removed }) =>
      `${oneLine(path)} (${status}, +${added} -${removed}${loose.has(path) ? ', not committed' : ''})`,
  )
  return [
    paused && `A ${paused} is paused here.`,
    files.length > 0
      ? `These files differ from where the branch began. \`git diff ${from}\` shows all but the untracked ones.\n${fenced(fileLines.join('\n'))}`
      : 'No file differs from where the branch began.',
    commits.length > 0 &&
      `Its commits:\n${fenced(commits.map(({ id, subject }) => `${id.slice(0, 10)} ${oneLine(subject)}`).join('\n'))}`,
  ]
    .filter(Boolean)
    .join('\n\n')
}

function claimsOf({ claims }: Handed): string {
  const lines = claims.map(
    ({ id, title, detail }) => `- task ${id}: ${title}${detail.trim() && `\n${quoted(detail)}`}`,
  )
  return lines.length > 0
    ? `These are now claimed for you. When one is done, call finish_task, or run \`spinney task done <id>\`.\n\n${lines.join('\n')}`
    : ''
}

/** Short texts stay whole, and the long ones share what is left. */
function sharesOf(sizes: number[], total: number): number {
  let left = total
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (sizes.length - index))
    if (size > share) return share
    left -= size
  }
  return total
}

/** With `task` empty, the caller tells that itself. What does not fit `maxBytes` is in a file, which it names. */
export async function tellStory(
  deps: StoryDeps,
  handed: Handed,
  task: string,
  maxBytes: number,
): Promise<string> {
  const { worktree, from } = handed
  const scope = { worktreeId: worktree.id }
  // The work must not be stranded for want of its description.
  const diffs = deps.worktrees
    .membersOf(worktree)
    .map(async (member) =>
      aboutMember(
        member,
        await diffOf(deps, member).catch(() => 'Spinney could not read it. See `git status`.'),
      ),
    )
  const diff = (await Promise.all(diffs)).join('\n\n')
  const parts = [
    ['The task', task],
    ['Backlog tasks', claimsOf(handed)],
    ...plansIn(deps, scope).map(({ title, plan }) => [`The plan “${title}”`, plan]),
    [
      'Notes',
      notesIn(deps, scope)
        .map(({ author, text }) => `${author}:\n${quoted(text)}`)
        .join('\n\n'),
    ],
    ['The state of the diff', diff],
    ['The last exchanges', exchangesOf(handed)],
  ].flatMap(([heading, body]) => (body?.trim() ? [`## ${heading}\n\n${body.trim()}`] : []))
  const opening = `You take over the work in this checkout${from ? ` from ${from}, which has been stopped` : ''}. Its files are as they were left. Read what follows, see what is still to do, and carry on.`
  const whole = [opening, ...parts].join('\n\n')
  if (byteLength(whole) <= maxBytes) return whole

  const folder = join(attachmentsFolder(deps.home), newId())
  await mkdir(folder, { recursive: true })
  await writeFile(join(folder, 'hand-over.md'), whole)
  const share = sharesOf(parts.map(byteLength), maxBytes - FRAME_BYTES)
  const pointer = `Some parts are cut short here. Read them whole in ${join(folder, 'hand-over.md')} first.`
  return [opening, pointer, ...parts.map((part) => fitted(part, share))].join('\n\n')
}
