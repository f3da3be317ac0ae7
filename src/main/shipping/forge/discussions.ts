import { SpinneyError } from '../../../shared/errors.ts'
import type { Discussion, PullRequest } from '../../../shared/methods/forge.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { shiftOnDisk } from '../review/index.ts'
import type { Forges } from './forges.ts'
import { discussionsMessage } from './messages.ts'
import type { PullRequests } from './pull-requests.ts'

type Deps = Foundations & { forges: Forges; pullRequests: PullRequests }

const notFound = (): SpinneyError =>
  new SpinneyError('discussion-not-found', 'That comment is no longer on the pull request.', 'Refresh it.')

function refuse(reason: string | null): void {
  if (reason) throw new SpinneyError('forge-forbidden', reason, 'Open the comment in the browser.')
}

/** Answering what is said on a worktree's pull request, and passing it to the agent. */
export class Discussions {
  private readonly deps: Deps
  private readonly replies = new Set<string>()

  constructor(deps: Deps) {
    this.deps = deps
  }

  async list(worktree: Worktree): Promise<Discussion[]> {
    const { forges, pullRequests } = this.deps
    const { discussions = [] } = pullRequests.known(worktree) ?? {}
    return discussions.length > 0 && (await forges.of(worktree.projectId))?.forge ? discussions : []
  }

  async reply(worktree: Worktree, id: string, text: string): Promise<void> {
    const { forge } = await this.deps.forges.require(worktree.projectId)
    const { pull, discussion } = this.find(worktree, id)
    refuse(discussion.cannotReply)
    this.replies.add(text)
    await (discussion.kind === 'thread' ? forge.reply(pull, discussion, text) : forge.comment(pull, text))
    await this.reread(worktree)
  }

  /** Its last word is a reply that the user wrote here. */
  isAnswered({ remarks }: Discussion): boolean {
    return this.replies.has(remarks.at(-1)?.body.trim() ?? '')
  }

  async resolve(worktree: Worktree, id: string, resolved: boolean): Promise<void> {
    const { forge } = await this.deps.forges.require(worktree.projectId)
    const { discussion } = this.find(worktree, id)
    refuse(discussion.kind === 'thread' ? discussion.cannotResolve : 'Only a thread can be resolved.')
    await forge.resolve(discussion, resolved)
    await this.reread(worktree)
  }

  /** Chosen ones go as the user was shown them, and not as someone may have edited them since. */
  async messageFor(worktree: Worktree, ids: string[] | undefined): Promise<string> {
    const { pullRequests } = this.deps
    const pull = ids ? pullRequests.known(worktree) : await pullRequests.requireOpen(worktree)
    const chosen = (pull?.discussions ?? []).filter(({ id, resolved }) =>
      ids ? ids.includes(id) : !resolved,
    )
    if (!pull || chosen.length < new Set(ids).size) throw notFound()
    if (chosen.length === 0)
      throw new SpinneyError(
        'nothing-to-send',
        `#${pull.number} has no unresolved comment now.`,
        'There is nothing to address.',
      )
    return discussionsMessage(
      pull.number,
      await Promise.all(chosen.map((each) => this.placed(worktree, each))),
    )
  }

  /** For a reader that has no diff in which to follow them. */
  async atLinesNow(worktree: Worktree, pull: PullRequest): Promise<PullRequest> {
    if (!pull.discussions || worktree.missing) return pull
    const placed = await Promise.all(pull.discussions.map((each) => this.placed(worktree, each)))
    return { ...pull, discussions: placed.map(({ gone, ...discussion }) => discussion) }
  }

  private async placed(worktree: Worktree, discussion: Discussion): Promise<Discussion & { gone?: boolean }> {
    const { place } = discussion
    if (place?.side !== 'after' || place.line === null || place.code === null) return discussion
    const shift = await shiftOnDisk(this.deps.git, worktree.path, place.path, {
      firstLine: place.line,
      code: place.code,
    })
    return shift === null
      ? { ...discussion, gone: true }
      : { ...discussion, place: { ...place, line: place.line + shift } }
  }

  private find(worktree: Worktree, id: string): { pull: PullRequest; discussion: Discussion } {
    const pull = this.deps.pullRequests.known(worktree)
    const discussion = pull?.discussions?.find((each) => each.id === id)
    if (!pull || !discussion) throw notFound()
    return { pull, discussion }
  }

  /** The card shows a failure to read. As the write's own, it would have the user post the reply twice. */
  private async reread(worktree: Worktree): Promise<void> {
    await this.deps.pullRequests.current(worktree).catch(() => {})
  }
}
