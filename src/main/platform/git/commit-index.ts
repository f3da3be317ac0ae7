// A commit is made from a copy of the index. So a refusal leaves the real one as it was, whatever the hooks staged,
// and what an agent stages meanwhile neither gets in nor is lost. Once the commit is made, the real index catches up.
// The copy lies beside its intent in the checkout's Git folder, for the next host to do that if this one ends first.
import { existsSync, readdirSync, statSync } from 'node:fs'
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { z } from 'zod'
import { SpinneyError } from '../../../shared/errors.ts'
import { COMMIT_ID } from '../../../shared/kinds.ts'
import type { Environment } from '../system/index.ts'
import { gitDirOf } from './git-dir.ts'
import type { HeldGit } from './held.ts'
import type { GitResult } from './runner.ts'
import { copyIndex } from './snapshot.ts'
import { setIndexEntries, stagedChanges, type StagedChange } from './staged-changes.ts'

const PREFIX = 'spinney-commit-'
/** A Git that still ran would read a missing copy as empty, and commit the deletion of every file. */
const KEEP_LEFTOVER_MS = 24 * 60 * 60 * 1000
const LOCK = { tries: 30, pauseMs: 100 }

/** HEAD and what was staged, before the commit. */
const Intent = z.object({ head: z.string().regex(COMMIT_ID), staged: z.array(z.string()) })
type Intent = z.infer<typeof Intent>

const keyOf = ({ staged, path }: StagedChange): string => `${staged} ${path}`
const indexIn = (folder: string): Environment => ({ GIT_INDEX_FILE: join(folder, 'index') })
const intentIn = (folder: string): string => join(folder, 'intent.json')
const lockOf = (checkout: string): string => join(gitDirOf(checkout), 'index.lock')
const headOf = (git: HeldGit): Promise<string> => git.text(git.checkout, ['rev-parse', 'HEAD'])

async function isUnlockedSoon(checkout: string): Promise<boolean> {
  for (let tries = LOCK.tries; tries > 0 && existsSync(lockOf(checkout)); tries--) await delay(LOCK.pauseMs)
  return !existsSync(lockOf(checkout))
}

async function wasMade(git: HeldGit, folder: string, { head }: Intent): Promise<boolean> {
  const log = ['log', '--no-show-signature', '--format=%T', `${head}..HEAD`, '--']
  const trees = await git.text(git.checkout, log, { expect: [128] })
  if (!trees) return false
  const tree = await git.text(git.checkout, ['write-tree'], { env: indexIn(folder), expect: [128] })
  return trees.split('\n').includes(tree)
}

/** Gives the real index what was committed, except where someone has staged something else since. */
async function catchUp(git: HeldGit, folder: string, intent: Intent): Promise<void> {
  const { checkout } = git
  const [behind, sinceStart, leftOut] = await Promise.all([
    stagedChanges(git, checkout, 'HEAD'),
    stagedChanges(git, checkout, intent.head),
    stagedChanges(git, checkout, 'HEAD', indexIn(folder)),
  ])
  const atStart = new Set(intent.staged)
  const stagedMeanwhile = sinceStart.filter((change) => !atStart.has(keyOf(change)))
  const stays = new Set([...stagedMeanwhile, ...leftOut].map(({ path }) => path))
  const lines = behind
    .filter(({ path }) => !stays.has(path))
    .map(({ committed, path }) => `${committed}\t${path}`)
  if (lines.length === 0) return
  await setIndexEntries(git, checkout, lines)
  // Otherwise every later status would read these files again.
  await git.run(checkout, ['update-index', '-q', '--unmerged', '--refresh'], { expect: 'any' })
}

/** False if an agent's Git holds the index for long. */
async function catchUpWhenFree(git: HeldGit, folder: string, intent: Intent, tries = 3): Promise<boolean> {
  if (tries === 0 || !(await isUnlockedSoon(git.checkout))) return false
  return catchUp(git, folder, intent).then(
    () => true,
    () => catchUpWhenFree(git, folder, intent, tries - 1),
  )
}

function foldersIn(checkout: string): string[] {
  const gitDir = gitDirOf(checkout)
  const names = existsSync(gitDir) ? readdirSync(gitDir) : []
  return names.filter((name) => name.startsWith(PREFIX)).map((name) => join(gitDir, name))
}

export function hasUnfinishedCommit(checkout: string): boolean {
  return foldersIn(checkout).some((folder) => existsSync(intentIn(folder)))
}

/** Null if it is done with, or was cut short before the commit began. */
function readIntent(folder: string): Promise<Intent | null> {
  return readFile(intentIn(folder), 'utf8')
    .then((text) => Intent.parse(JSON.parse(text)))
    .catch(() => null)
}

/** Lets the index catch up with commits whose host ended before it could. */
export async function finishCommits(git: HeldGit): Promise<void> {
  for (const folder of foldersIn(git.checkout)) {
    const isOld = statSync(folder).mtimeMs + KEEP_LEFTOVER_MS < Date.now()
    const intent = await readIntent(folder)
    if (intent && intent.head !== (await headOf(git))) {
      if ((await wasMade(git, folder, intent)) && !(await catchUpWhenFree(git, folder, intent))) continue
      await rm(intentIn(folder), { force: true })
    }
    if (isOld) await rm(folder, { recursive: true, force: true })
  }
}

export interface CommitSteps {
  /** Adds to the copy of the index that `env` names. It may throw to refuse. */
  stage: (env: Environment) => Promise<unknown>
  args: string[]
  message?: string
}

/** Runs `git commit`, and returns how it ended. */
export async function commitFromCopy(
  git: HeldGit,
  { stage, args, message }: CommitSteps,
): Promise<GitResult> {
  const { checkout } = git
  if (!(await isUnlockedSoon(checkout)))
    throw new SpinneyError(
      'git-failed',
      `Another Git command holds ${lockOf(checkout)}.`,
      'Let it end, then try again. If none is running, delete that file.',
    )
  const folder = await mkdtemp(join(gitDirOf(checkout), PREFIX))
  const env = indexIn(folder)
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true })
  const prepare = async (): Promise<Intent> => {
    const head = await headOf(git)
    await copyIndex(checkout, join(folder, 'index'))
    const intent = { head, staged: (await stagedChanges(git, checkout, head, env)).map(keyOf) }
    await stage(env)
    await writeFile(intentIn(folder), JSON.stringify(intent))
    // On top of a newer commit, the copy would take that commit's changes back.
    if ((await headOf(git)) === head) return intent
    throw new SpinneyError(
      'head-moved',
      'Another commit was made here at the same moment, so this one was not.',
      'Look at what is left, then try again.',
    )
  }
  const intent = await prepare().catch(async (error: unknown) => {
    await remove()
    throw error
  })
  const result = await git.run(checkout, args, { env, input: message, slow: true, expect: 'any' })
  const made = result.code === 0 || (await wasMade(git, folder, intent))
  if (made && !(await catchUpWhenFree(git, folder, intent)))
    throw new SpinneyError(
      'git-failed',
      'The commit was made, but Git’s index could not be written, so its files still show as changed.',
      `Let whatever holds ${lockOf(checkout)} end. The next step in Spinney puts that right.`,
    )
  await remove()
  return made ? { ...result, code: 0 } : result
}
