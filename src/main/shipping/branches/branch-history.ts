// What the reflogs of a stacked branch and of its parent tell about whose commits are whose.
import { HEADS, isAncestor, privateCommit, resolveCommit, type Git } from '../../platform/git/index.ts'

interface ReflogEntry {
  commit: string
  seconds: number
  /** Stays the same when the commit is rebased. */
  identity: string
  action: string
}

const IDENTITY = '%ae %at %s'
const MAKES_A_COMMIT = /^(commit|cherry-pick|revert|am)\b/
const MOST_VERSIONS = 50
const RESETS = /^(reset|branch: Reset)/

const rowsOf = (text: string): string[][] =>
  text
    .split('\n')
    .filter(Boolean)
    .map((row) => row.split('\0'))

/** Newest first. */
async function readReflog(git: Git, cwd: string, branch: string): Promise<ReflogEntry[]> {
  const format = ['--date=unix', `--format=%H%x00%gd%x00${IDENTITY}%x00%gs`, '--no-show-signature']
  const log = await git.text(cwd, ['log', '--walk-reflogs', ...format, HEADS + branch, '--'])
  return rowsOf(log).map(([commit = '', when = '', identity = '', action = '']) => ({
    commit,
    seconds: Number(/(\d+)\}$/.exec(when)?.[1]),
    identity,
    action,
  }))
}

async function madeOn(git: Git, cwd: string, branch: string): Promise<ReflogEntry[]> {
  return (await readReflog(git, cwd, branch)).filter(({ action }) => MAKES_A_COMMIT.test(action))
}

/**
 * A parent may have taken its child's commits in. This is `commit`, or else the last commit under it that has none
 * of the branch's own work which `baseTip` lacks.
 */
export async function beforeOwnWork(
  git: Git,
  cwd: string,
  branch: string,
  commit: string,
  baseTip: string,
): Promise<string | null> {
  const own = new Set((await madeOn(git, cwd, branch)).map(({ identity }) => identity))
  const format = ['--reverse', '--topo-order', '--no-show-signature', `--format=%H%x00${IDENTITY}`]
  const under = rowsOf(await git.text(cwd, ['log', ...format, commit, `^${baseTip}`, '--']))
  const [first] = under.find(([, identity = '']) => own.has(identity)) ?? []
  return first ? resolveCommit(git, cwd, `${first}^`) : commit
}

/** That is how a branch is split: the parent is reset off `commit` before the child has a commit of its own. */
export async function wasHandedDown(
  git: Git,
  cwd: string,
  { parent, child }: { parent: string; child: string },
  commit: string,
): Promise<boolean> {
  const reflog = await readReflog(git, cwd, parent)
  const since = reflog.slice(
    0,
    Math.max(
      0,
      reflog.findIndex((entry) => entry.commit === commit),
    ),
  )
  for (const entry of since.reverse()) {
    if (await isAncestor(git, cwd, commit, entry.commit)) continue
    const start = (await readReflog(git, cwd, child)).at(-1)?.commit ?? commit
    const cameWithWork = start !== commit && (await isAncestor(git, cwd, commit, start))
    const firstOwn = (await madeOn(git, cwd, child)).at(-1)
    return RESETS.test(entry.action) && !cameWithWork && (!firstOwn || firstOwn.seconds > entry.seconds)
  }
  return false
}

/**
 * A child that was rebased by hand has copies of its parent's commits. This is the last of those at the foot of what
 * `baseTip` lacks. One that was changed on the way is no copy, and nor is what the parent gave up by a reset.
 */
export async function lastCopyOfParent(
  git: Git,
  cwd: string,
  parent: { name: string; tip: string },
  head: string,
  baseTip: string,
): Promise<string | null> {
  const reflog = (await readReflog(git, cwd, parent.name)).slice(0, MOST_VERSIONS)
  const reset = reflog.findIndex(({ action }) => RESETS.test(action))
  const versions = (reset < 0 ? reflog : reflog.slice(0, reset + 1)).map(({ commit }) => commit)
  const all = await privateCommit(git, cwd, `${head}^{tree}`, [...new Set([parent.tip, ...versions])])
  const marks = await git.text(cwd, ['rev-list', '--cherry-mark', '--right-only', `${all}...${head}`, '--'])
  const lacking = await git.text(cwd, ['rev-list', '--reverse', '--topo-order', head, `^${baseTip}`, '--'])
  const commits = lacking.split('\n').filter(Boolean)
  const isNew = (commit: string): boolean => marks.includes(commit) && !marks.includes(`=${commit}`)
  const end = commits.findIndex(isNew)
  return (end < 0 ? commits : commits.slice(0, end)).at(-1) ?? null
}
