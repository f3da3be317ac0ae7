// The pull requests of one task. Each description ends with a list of them all.
import { SpinneyError } from '../../../shared/errors.ts'
import { isReadOnly, memberName, naming } from '../../../shared/members.ts'
import type { NewPullRequest, PullRequest } from '../../../shared/methods/forge.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import type { Proofs } from '../merge-proof/index.ts'
import type { Forges } from './forges.ts'
import type { PullRequests } from './pull-requests.ts'

type Deps = Foundations & { worktrees: Worktrees; forges: Forges; pullRequests: PullRequests; proofs: Proofs }

export interface MemberPull {
  worktree: Worktree
  pull: PullRequest
}

const [OPENS, CLOSES] = ['<!-- spinney: linked pull requests -->', '<!-- spinney: end -->']

/** A description with the list in the place of the last one, or at its end. What people wrote stays. */
function withLinks(body: string, list: string): string {
  const section = `${OPENS}\n${list}\n${CLOSES}`
  const start = body.indexOf(OPENS)
  const end = start < 0 ? -1 : body.indexOf(CLOSES, start)
  if (end < 0) return [body.trimEnd(), section].filter(Boolean).join('\n\n')
  return body.slice(0, start) + section + body.slice(end + CLOSES.length)
}

export async function linkPulls({ forges }: Pick<Deps, 'forges'>, pulls: MemberPull[]): Promise<void> {
  if (pulls.length < 2) return
  for (const { worktree, pull } of pulls.filter((each) => each.pull.state === 'open')) {
    const lines = pulls.map((each, index) => {
      const name = memberName(each.worktree).replace(/[^\p{L}\p{N} .-]/gu, '\\$&')
      return `${index + 1}. ${name}: ${each.pull === pull ? 'this one' : each.pull.url}`
    })
    const list = ['These pull requests belong together, and are merged in this order:', '', ...lines].join(
      '\n',
    )
    const { forge } = await forges.require(worktree.projectId)
    const { body } = await forge.ticket(pull.number)
    // A forge may give back other line ends than it was sent.
    if (!body.replaceAll('\r\n', '\n').includes(list)) await forge.describe(pull, withLinks(body, list))
  }
}

/** The members that have commits of their own which the base lacks, and that may be pushed. */
export async function changedMembers(
  { worktrees, proofs }: Pick<Deps, 'worktrees' | 'proofs'>,
  worktreeId: string,
): Promise<Worktree[]> {
  const changed: Worktree[] = []
  for (const member of await worktrees.presentMembers(worktreeId)) {
    if (isReadOnly(member) || !member.head) continue
    const base = await worktrees.baseOf(member)
    if ((await proofs.of(member.projectId, member.head, base)).verdict !== 'held') changed.push(member)
  }
  if (changed.length > 0) return changed
  throw new SpinneyError(
    'nothing-to-merge',
    'No repository of this task has a commit of its own.',
    'Commit first.',
  )
}

/** Opens a pull request for each changed member, and links them. It can be repeated. */
export async function openTogether(
  deps: Deps,
  request: NewPullRequest,
  signal: AbortSignal,
): Promise<MemberPull[]> {
  const { worktrees, forges, pullRequests } = deps
  const changed = await changedMembers(deps, request.worktreeId)
  // So that half of a task is not proposed by itself.
  for (const member of changed) await naming(memberName(member), () => forges.require(member.projectId))
  const opened: MemberPull[] = []
  for (const worktree of changed) {
    const open = (): Promise<PullRequest> =>
      pullRequests.open({ ...request, worktreeId: worktree.id }, signal)
    opened.push({ worktree, pull: await naming(memberName(worktree), open) })
  }
  const all = worktrees.membersOf(worktrees.get(request.worktreeId)).flatMap((worktree) => {
    const pull = opened.find((each) => each.worktree.id === worktree.id)?.pull ?? pullRequests.known(worktree)
    return pull && pull.state !== 'closed' ? [{ worktree, pull }] : []
  })
  await linkPulls(deps, all)
  return opened
}
