import { decodeText } from '../../../shared/decode-text.ts'
import { SpinneyError } from '../../../shared/errors.ts'
import type { Proposal } from '../../../shared/methods/forge.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { fitted } from '../../../shared/quoting.ts'
import { plainText } from '../../../shared/text.ts'
import { branchOf, present, type Worktrees } from '../../checkouts/worktrees/index.ts'
import { HEADS, ownCommits, type Git } from '../../platform/git/index.ts'

const TEMPLATE_FOLDERS = ['.forgejo/', '.gitea/', '.github/', '', 'docs/']
/** GitHub takes 65,536 characters. */
const MAX_PART_BYTES = 20_000

/** From the base, where the forge would read it. */
async function readTemplate(git: Git, cwd: string, commit: string): Promise<string> {
  const files = await git.fields(cwd, [
    'ls-tree',
    '-z',
    '--name-only',
    commit,
    '--',
    ...TEMPLATE_FOLDERS.map((folder) => folder || '.'),
  ])
  const path = TEMPLATE_FOLDERS.flatMap((folder) =>
    files.filter(
      (file) =>
        file.startsWith(folder) && /^pull_request_template\.(md|txt)$/i.test(file.slice(folder.length)),
    ),
  )[0]
  if (!path) return ''
  const { bytes } = await git.run(cwd, ['cat-file', 'blob', `${commit}:${path}`])
  return plainText(decodeText(bytes))
    .replace(/^---\n(\w+:.*\n)[^]*?---\n/, '')
    .trim()
}

/** A pull request's title and body, from the task, the commits and the repository's template. */
export async function propose(
  { git, worktrees }: { git: Git; worktrees: Worktrees },
  worktree: Worktree,
): Promise<Proposal> {
  const { path, title, task, source } = present(worktree)
  const branch = branchOf(worktree)
  const base = await worktrees.baseOf(worktree)
  const target = base.remote?.commit ?? base.tip
  const [commits, template] = await Promise.all([
    ownCommits(git, path, target, HEADS + branch),
    readTemplate(git, path, target),
  ])
  const [first] = commits
  if (!first || branch === base.name)
    throw new SpinneyError(
      'nothing-to-merge',
      `${branch} has no commit of its own for a pull request.`,
      'Commit first.',
    )
  const chosen = title === branch ? first.subject : title
  const story =
    commits.length === 1 && first.subject === chosen
      ? first.body
      : commits.length === 1
        ? `${first.subject}\n\n${first.body}`
        : commits.map(({ subject }) => `- ${subject}`).join('\n')
  // A task made from an issue only repeats it.
  const parts = [source || task === chosen ? '' : task, story, template].map((part) =>
    fitted(part.trim(), MAX_PART_BYTES),
  )
  const closing = source?.kind === 'issue' ? `Closes #${source.number}` : ''
  return {
    title: [...chosen].slice(0, 200).join('') || branch,
    body: [closing, ...parts].filter(Boolean).join('\n\n'),
  }
}
