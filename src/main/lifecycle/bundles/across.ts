// The methods that act on every member of a task by doing for each what they do for one worktree.
import type { Contract } from '../../../shared/contract.ts'
import { SpinneyError, toFailure } from '../../../shared/errors.ts'
import type { Failure } from '../../../shared/failure.ts'
import { aboutMember, memberName, naming } from '../../../shared/members.ts'
import type { CallContext, Handlers } from '../../../shared/method.ts'
import { PullRequest } from '../../../shared/methods/forge.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { listSome } from '../../../shared/text.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { resolveCommit } from '../../platform/git/index.ts'
import { findPushTarget } from '../../shipping/branches/index.ts'
import { changedMembers, openTogether, type Forges, type PullRequests } from '../../shipping/forge/index.ts'
import type { Proofs } from '../../shipping/merge-proof/index.ts'

type Name = 'merge.update' | 'merge.push' | 'forge.open' | 'forge.pullRequest' | 'forge.markReady'
type Single = Pick<Handlers<Contract>, Name>
type Deps = Foundations & { worktrees: Worktrees; forges: Forges; pullRequests: PullRequests; proofs: Proofs }

type Results<Result> = { member: Worktree; result: Result }[]

/** One that fails stops no other. The failure then says what was `done`, as "Updated". */
export async function inEach<Result>(
  members: Worktree[],
  done: string,
  work: (member: Worktree) => Result | Promise<Result>,
): Promise<Results<Result>> {
  const results: Results<Result> = []
  const failures: (Failure & { name: string })[] = []
  for (const member of members) {
    try {
      results.push({ member, result: await work(member) })
    } catch (error) {
      if (toFailure(error).code === 'cancelled' || toFailure(error).code === 'internal') throw error
      failures.push({ ...toFailure(error), name: memberName(member) })
    }
  }
  const [first] = failures
  if (!first) return results
  const others =
    results.length > 0 ? [`${done}: ${listSome(results.map(({ member }) => memberName(member)))}.`] : []
  const said = failures.map(({ name, message }) => `${name}: ${message}`)
  throw new SpinneyError(first.code, [...said, ...others].join('\n'), first.hint)
}

function combined<Result extends object>(
  askedId: string,
  results: Results<Result>,
): Result & { members: (Result & { name: string })[] } {
  const own = results.find(({ member }) => member.id === askedId) ?? (results[0] as Results<Result>[number])
  return {
    ...own.result,
    members: results.map(({ member, result }) => ({ ...result, name: memberName(member) })),
  }
}

export function acrossMembers(deps: Deps, single: Single): Single {
  const { worktrees, pullRequests } = deps
  const isAlone = ({ worktreeId, only }: { worktreeId: string; only?: boolean }): boolean =>
    only === true || !worktrees.get(worktreeId).members?.some(({ state }) => state !== 'missing')

  async function pullsOf(worktreeId: string, context: CallContext): Promise<Results<PullRequest>> {
    const results: Results<PullRequest> = []
    for (const member of await worktrees.presentMembers(worktreeId)) {
      if (!(await deps.forges.of(member.projectId))) continue
      const ask = async (): Promise<PullRequest | null> =>
        single['forge.pullRequest']({ worktreeId: member.id }, context)
      const result = await naming(memberName(member), ask)
      if (result) results.push({ member, result })
    }
    return results
  }

  return {
    async 'merge.update'(request, context) {
      if (isAlone(request)) return single['merge.update'](request, context)
      const members = await worktrees.presentMembers(request.worktreeId)
      const isPushed = async (member: Worktree): Promise<boolean> => {
        const target = await findPushTarget(deps.git, member)
        return Boolean(target && (await resolveCommit(deps.git, member.path, target.tracking)))
      }
      const pushed = request.from === 'remote' ? await Promise.all(members.map(isPushed)) : []
      const chosen = pushed.includes(true) ? members.filter((_member, index) => pushed[index]) : members
      const results = await inEach(chosen, 'Up to date now', ({ id }) =>
        single['merge.update']({ ...request, worktreeId: id }, context),
      )
      const warnings = results.flatMap(({ member, result }) =>
        result.warnings.map((text) => aboutMember(member, text)),
      )
      return { ...combined(request.worktreeId, results), warnings }
    },
    async 'merge.push'(request, context) {
      if (isAlone(request)) return single['merge.push'](request, context)
      const members = await changedMembers(deps, request.worktreeId)
      const results = await inEach(members, 'Pushed', ({ id }) =>
        single['merge.push']({ ...request, worktreeId: id }, context),
      )
      return combined(request.worktreeId, results)
    },
    async 'forge.open'(request, context) {
      if (isAlone(request)) return single['forge.open'](request, context)
      const opened = await openTogether(deps, request, context.signal)
      return combined(
        request.worktreeId,
        opened.map(({ worktree, pull }) => ({ member: worktree, result: pull })),
      )
    },
    async 'forge.pullRequest'(request, context) {
      const results = isAlone(request) ? [] : await pullsOf(request.worktreeId, context)
      return results.length > 0
        ? combined(request.worktreeId, results)
        : single['forge.pullRequest'](request, context)
    },
    async 'forge.markReady'(request, context) {
      const pulls = isAlone(request) ? [] : await pullsOf(request.worktreeId, context)
      const open = pulls.filter(({ result }) => result.state === 'open').map(({ member }) => member)
      if (open.length === 0) return single['forge.markReady'](request, context)
      return combined(
        request.worktreeId,
        await inEach(open, 'Ready', (member) => pullRequests.markReady(member)),
      )
    },
  }
}
