// A second agent's review of a diff. All of it follows from the stored record and the agent's state, so a new host
// carries on with it.
import { setTimeout as delay } from 'node:timers/promises'
import type { Output } from '../../../shared/contract.ts'
import { SpinneyError } from '../../../shared/errors.ts'
import type { Caller } from '../../../shared/method.ts'
import type { Agent } from '../../../shared/methods/agents.ts'
import type { AgentChoice } from '../../../shared/methods/programs.ts'
import { SecondOpinion, type Finding } from '../../../shared/methods/second-opinion.ts'
import { present, type Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { diffPatch, lightSnapshotTree } from '../../platform/git/index.ts'
import { encode, type RecordFormat } from '../../platform/store/index.ts'
import { abortable, KeyedQueue, newId, Signal } from '../../platform/system/index.ts'
import { isAtWork, type Agents, type Programs } from '../../running/agents/index.ts'
import type { Comments, Scopes } from '../../shipping/review/index.ts'
import { jobIsOver, type Roles } from '../groups/index.ts'
import { HOW_TO_HAND_IN, reviewPrompt } from './brief.ts'
import { asComment } from './findings.ts'

type Deps = Foundations & {
  worktrees: Worktrees
  agents: Agents
  programs: Programs
  roles: Roles
  scopes: Scopes
  comments: Comments
}

const RECORD: RecordFormat<SecondOpinion> = { what: 'a second agent’s review', schema: SecondOpinion }
/** A command's last lines are read just after it has ended. */
const LAST_WORDS_MS = 300

export class SecondOpinions {
  private readonly deps: Deps
  private readonly changed = new Signal<void>()
  private readonly inOrder = new KeyedQueue()

  constructor(deps: Deps) {
    this.deps = deps
  }

  /** Call it once the agents are recovered. */
  start(): void {
    const { agents, store } = this.deps
    agents.changed.on(({ job, worktreeId }) => job === 'review' && this.follow(worktreeId))
    for (const { worktreeId } of store.all<{ worktreeId: string }>('SELECT worktreeId FROM secondOpinions'))
      this.follow(worktreeId)
  }

  of(worktreeId: string): SecondOpinion | undefined {
    return this.deps.store.records(
      RECORD,
      'SELECT record FROM secondOpinions WHERE worktreeId = ?',
      worktreeId,
    )[0]
  }

  ask(worktreeId: string, asked: AgentChoice): Promise<SecondOpinion> {
    const { git, worktrees, agents, programs, roles, scopes } = this.deps
    return this.inOrder.run(worktreeId, async () => {
      const worktree = present(await worktrees.fresh(worktreeId))
      this.refuseBusy(worktreeId)
      const [start, tree] = await Promise.all([scopes.start(worktree), lightSnapshotTree(git, worktree.path)])
      const patch = await diffPatch(git, worktree.path, [start, tree])
      if (!patch)
        throw new SpinneyError(
          'nothing-to-review',
          `${worktree.title} has no changes.`,
          'There is nothing to review.',
        )
      const role = await roles.get(worktree.projectId, 'check')
      const choice = await this.strictest(
        asked.agent ? asked : { ...role.choice, ...asked, agent: role.choice.agent },
        worktree.projectId,
      )
      const task = reviewPrompt({
        role: role.prompt,
        task: worktree.task || agents.firstTaskIn(worktreeId) || worktree.title,
        patch,
        command: `git diff ${start} ${tree}`,
      })
      await this.dismiss(worktreeId)
      const lane = { agentId: newId(), env: { SPINNEY_ROLE: 'review' }, reviews: true }
      await agents.start(worktree, { ...choice, task, lane })
      const reviewer = [programs.adapterOf(choice.agent).label, choice.model].filter(Boolean).join(', ')
      return this.save(worktreeId, {
        agentId: lane.agentId,
        reviewer,
        tree,
        state: 'reading',
        summary: '',
        findings: 0,
        reminded: false,
      })
    })
  }

  submit(
    worktreeId: string,
    caller: Caller,
    review: { findings: Finding[]; summary: string },
  ): Promise<string> {
    const { git, worktrees, scopes, comments } = this.deps
    return this.inOrder.run(worktreeId, async () => {
      const opinion = this.of(worktreeId)
      if (caller.kind !== 'agent' || opinion?.agentId !== caller.agentId)
        throw new SpinneyError(
          'not-asked',
          'Spinney has not asked you for a review.',
          'There is nothing to hand in.',
        )
      const worktree = worktrees.get(worktreeId)
      const trees = { before: await scopes.start(worktree), after: opinion.tree }
      const found = await Promise.all(
        review.findings.map((finding) => asComment(git, worktree.path, trees, finding)),
      )
      comments.suggest(worktreeId, opinion.reviewer, found)
      this.save(worktreeId, { ...opinion, state: 'done', summary: review.summary, findings: found.length })
      return 'Accepted. Your job is done; end your turn.'
    })
  }

  cancel(worktreeId: string): Promise<void> {
    return this.inOrder.run(worktreeId, async () => {
      await this.dismiss(worktreeId)
      await this.settle(worktreeId)
    })
  }

  async wait(
    worktreeId: string,
    signal: AbortSignal,
    onDetail: (detail: string) => void,
  ): Promise<Output<'opinions.wait'>> {
    const { git, agents, comments, worktrees } = this.deps
    const over = Promise.withResolvers<SecondOpinion>()
    let told = ''
    const look = (): void => {
      const opinion = this.of(worktreeId)
      if (!opinion)
        return over.reject(
          new SpinneyError('not-asked', 'That worktree has no review.', 'Ask for one first.'),
        )
      if (opinion.state !== 'reading') return over.resolve(opinion)
      const detail = agents.find(opinion.agentId)?.detail ?? ''
      if (detail && detail !== told) onDetail(detail)
      told = detail
    }
    const stops = [this.changed.on(look), agents.changed.on(look), worktrees.forgotten.on(look)]
    look()
    const opinion = await abortable(over.promise, signal).finally(() => stops.forEach((stop) => stop()))
    const suggestions = comments.list(worktreeId).filter(({ suggested }) => suggested)
    const current = opinion.tree === (await lightSnapshotTree(git, worktrees.get(worktreeId).path))
    return { ...opinion, current, comments: opinion.state === 'done' ? suggestions : [] }
  }

  private refuseBusy(worktreeId: string): void {
    const busy = this.deps.agents.list({ worktreeId }).find(isAtWork)
    if (!busy) return
    throw new SpinneyError(
      'agent-busy',
      `${busy.label} is ${busy.job === 'review' ? 'reviewing it already' : 'still at work there'}.`,
      'Wait until it is done.',
    )
  }

  /** A reviewer needs no more than to read, whatever the project lets its coders do. */
  private async strictest(asked: AgentChoice, projectId: string): Promise<AgentChoice & { agent: string }> {
    const { programs } = this.deps
    const { agent } = (await programs.resolve({ agent: asked.agent })) ?? {}
    if (!agent)
      throw new SpinneyError(
        'agent-not-installed',
        'No agent is installed.',
        'Install one, or register a command.',
      )
    const { permissionModes } = programs.adapterOf(agent)
    const choice = {
      ...asked,
      agent,
      permissionMode: asked.permissionMode ?? (permissionModes.length > 0 ? 'ask' : undefined),
    }
    await programs.resolve({ ...choice, projectId }, { inLane: true })
    return choice
  }

  private follow(worktreeId: string): void {
    const { background } = this.deps
    background.run(
      'Following a review',
      this.inOrder.run(worktreeId, () => this.settle(worktreeId)),
    )
  }

  private async settle(worktreeId: string): Promise<void> {
    const { agents, programs, background } = this.deps
    const opinion = background.signal.aborted ? undefined : this.of(worktreeId)
    if (!opinion) return
    const agent = agents.find(opinion.agentId)
    if (agent && !jobIsOver(agent, opinion.state === 'done')) return
    if (opinion.state !== 'reading') return this.dismiss(worktreeId)
    const mayBeReminded = agent?.turn === 'finished' && programs.adapterOf(agent.name).protocol !== undefined
    if (mayBeReminded && agent.turns < 2) {
      if (!opinion.reminded) agents.tell(agent.id, `You have not handed in your review. ${HOW_TO_HAND_IN}`)
      return void this.save(worktreeId, { ...opinion, reminded: true })
    }
    this.save(worktreeId, { ...opinion, state: 'failed', summary: await this.whyNothingCame(agent) })
    await this.dismiss(worktreeId)
  }

  private async whyNothingCame(agent: Agent | undefined): Promise<string> {
    if (!agent) return 'It was stopped before it handed in a review.'
    await delay(LAST_WORDS_MS)
    return `It ended without handing in a review.\n\n${this.deps.agents.lastMessage(agent.id)}`.trim()
  }

  private async dismiss(worktreeId: string): Promise<void> {
    const { agents } = this.deps
    for (const { id, job } of agents.list({ worktreeId })) if (job === 'review') await agents.close(id)
  }

  private save(worktreeId: string, opinion: SecondOpinion): SecondOpinion {
    const { store, events } = this.deps
    store.run(
      'REPLACE INTO secondOpinions SELECT id, ? FROM worktrees WHERE id = ?',
      encode(RECORD, opinion),
      worktreeId,
    )
    events.changed('opinions', { worktreeId })
    this.changed.emit()
    return opinion
  }
}
