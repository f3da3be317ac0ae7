// A fork is distrusted for its commits, so they must not reach a trusted worktree by way of its branch or as a base.
import { SpinneyError } from '../../../shared/errors.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import {
  detectBase,
  HEADS,
  isAncestor,
  mergeBase,
  readBase,
  resolveCommit,
} from '../../platform/git/index.ts'

type Deps = Pick<Foundations, 'git' | 'store'> & { worktrees: Worktrees }

interface Fork {
  number: number
  repository: string
  /** Its last commit, or else its branch. */
  revision: string
  base: string
}

function untrustedForkIn({ source, head, branch, base }: Worktree): Fork[] {
  if (!source?.fork || source.fork.trusted) return []
  return [
    { number: source.number, repository: source.fork.repository, revision: head ?? HEADS + branch, base },
  ]
}

/** For a worktree that is gone, since its branch may stay. */
export function rememberFork({ store }: Deps, worktree: Worktree): void {
  const { projectId, source } = worktree
  if (!source?.fork) return
  store.run('DELETE FROM untrustedForks WHERE projectId = ? AND number = ?', projectId, source.number)
  for (const { number, repository, revision, base } of untrustedForkIn(worktree))
    store.run(
      'INSERT INTO untrustedForks VALUES (?, ?, ?, ?, ?)',
      projectId,
      number,
      repository,
      revision,
      base,
    )
}

function untrustedForks({ store, worktrees }: Deps, projectId: string): Fork[] {
  const open = worktrees.known(projectId).filter(({ source }) => source?.fork)
  const gone = store
    .all<Fork>('SELECT * FROM untrustedForks WHERE projectId = ?', projectId)
    .filter(({ number }) => !open.some(({ source }) => source?.number === number))
  return [...open.flatMap(untrustedForkIn), ...gone]
}

/** Refuses if one of `starts` holds a commit of an untrusted fork that the fork's own base lacks. */
export async function refuseForkCommits(
  deps: Deps,
  { id, commonDir }: Project,
  starts: string[],
): Promise<void> {
  const { git } = deps
  for (const { number, repository, revision, base } of untrustedForks(deps, id)) {
    const forkTip = await resolveCommit(git, commonDir, revision)
    const { tip } = await readBase(git, commonDir, base).catch(async () =>
      readBase(git, commonDir, await detectBase(git, commonDir)),
    )
    for (const start of starts) {
      const commit = await resolveCommit(git, commonDir, start)
      const shared = commit && forkTip && (await mergeBase(git, commonDir, commit, forkTip))
      if (!shared || (await isAncestor(git, commonDir, shared, tip))) continue
      throw new SpinneyError(
        'fork-not-trusted',
        `That would check out the code of #${number}, from the fork ${repository}, which may not run here yet.`,
        `Open it as the pull request (\`spinney new --pr ${number}\`), read it and trust it there; or add --trust-fork.`,
      )
    }
  }
}
