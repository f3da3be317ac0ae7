// Puts together what is known of a worktree. A result counts only for the very files and commands that it is about.
import { standsForTask } from '../../../shared/members.ts'
import type { Agent } from '../../../shared/methods/agents.ts'
import type { Activity, CheckRun, Dossier, Evidence, Flag } from '../../../shared/methods/evidence.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import { EMPTY_SETUP, type Setup, type Setups } from '../../checkouts/setup/index.ts'
import { isPresentMember, present, type Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { digestOf, type FilesState } from '../../platform/git/index.ts'
import { isAtWork, type Agents } from '../../running/agents/index.ts'
import { isConclusive, subjectOf, type Ledger, type Run, type Subject } from '../checks/index.ts'
import { dossierOfTask, evidenceOfTask, type Part } from './of-task.ts'
import type { Reading, Readings } from './readings.ts'
import type { EvidenceRecord, EvidenceRecords } from './records.ts'
import { resultOf } from './result.ts'

type Deps = Foundations & {
  projects: Projects
  worktrees: Worktrees
  setups: Setups
  agents: Agents
  ledger: Ledger
  readings: Readings
  records: EvidenceRecords
  activityOf: (worktreeId: string) => Activity | null
}

/** Stands for all that a deep check's findings depend on. */
export function deepSubjectOf(about: {
  worktree: Worktree
  setup: Setup
  start: string
  files: FilesState
  record: EvidenceRecord
  outcome: CheckRun['outcome']
}): string {
  const { worktree, setup, start, files, record, outcome } = about
  const pages = [setup.run.map(({ page }) => page), setup.pages, record.pages]
  return digestOf([subjectOf(worktree.projectId, files, setup).key, start, setup.tests, pages, outcome])
}

/** The same files passed in the worktree, and have since failed in a landing's or a deep check's own checkout. */
export function newCheckoutFlags(ledger: Ledger, subject: Subject, run: Run | undefined): Flag[] {
  const elsewhere = run?.outcome === 'passed' && ledger.find(subject, null)
  if (!elsewhere || elsewhere.outcome !== 'failed' || !isConclusive(elsewhere)) return []
  const detail = `${elsewhere.summary} It passes only in the worktree, so it may rely on a file that Git ignores.`
  return [{ kind: 'fails-in-new-checkout', files: [], detail }]
}

const hasEnded = ({ turn }: Agent): boolean => turn === 'finished' || turn === 'failed'

export class Dossiers {
  private readonly deps: Deps

  constructor(deps: Deps) {
    this.deps = deps
  }

  /** Those of every project that there is something to say about. */
  async list(): Promise<Evidence[]> {
    const { projects, worktrees, readings } = this.deps
    const lists = projects
      .list()
      .filter(({ missing }) => !missing)
      .map(({ id }) => {
        const chosen = worktrees.known(id).filter((worktree) => this.isOfInterest(worktree))
        return this.describeAll(chosen, (worktree) => readings.asWatched(worktree))
      })
    return this.byTask(
      (await Promise.all(lists)).flat(),
      (worktree) => readings.asWatched(worktree),
      standsForTask,
    )
  }

  async survey(projectId: string, onlyToReview: boolean): Promise<Evidence[]> {
    const { worktrees, readings, records } = this.deps
    const chosen = (await worktrees.list(projectId)).filter(
      (worktree) => !onlyToReview || this.standing(worktree, records.of(worktree.id)).awaitsReview,
    )
    const read = async ({ id, ...listed }: Worktree): Promise<Reading> =>
      readings.afresh(listed.projectId === projectId ? { id, ...listed } : await worktrees.fresh(id))
    const all = await this.byTask(await this.describeAll(chosen, read), read, () => true)
    return all.filter((evidence) => evidence.projectId === projectId)
  }

  /** Of its whole task, or with `only` of this member. */
  async get(worktreeId: string, only: boolean = false): Promise<Dossier> {
    const { worktrees } = this.deps
    const worktree = worktrees.get(worktreeId)
    const members = worktrees.membersOf(worktree).filter(isPresentMember)
    if (only || !worktree.members || members.length === 0) return this.ownDossier(present(worktree))
    const parts = await Promise.all(
      members.map(async (member) => ({ member, found: await this.ownDossier(member) })),
    )
    return dossierOfTask(worktree, parts)
  }

  /** Each member of a task is given the evidence of the whole. `queues`: it is the one that waits for the review. */
  private async byTask(
    own: Evidence[],
    read: (worktree: Worktree) => Promise<Reading>,
    queues: (worktree: Worktree) => boolean,
  ): Promise<Evidence[]> {
    const { worktrees } = this.deps
    const described = own
      .filter(({ worktreeId }) => worktrees.exists(worktreeId))
      .map((found) => ({ found, worktree: worktrees.get(found.worktreeId) }))
    const tasks = [...Map.groupBy(described, ({ worktree }) => worktree.folder ?? worktree.id).values()]
    const wholes = tasks.map(async (known): Promise<Evidence[]> => {
      const [{ worktree, found }] = known as [(typeof known)[number]]
      if (!worktree.members) return [found]
      const parts: Part<Evidence>[] = []
      for (const member of worktrees.membersOf(worktree).filter(isPresentMember)) {
        const [its] = known.filter((each) => each.worktree.id === member.id).map((each) => each.found)
        const [found] = its ? [its] : await this.describeAll([member], read)
        if (found) parts.push({ member, found })
      }
      return worktrees.membersOf(worktree).map((member) => {
        const whole = evidenceOfTask(member, parts)
        return { ...whole, toReview: whole.toReview && queues(member) }
      })
    })
    return (await Promise.all(wholes)).flat()
  }

  private async ownDossier(worktree: Worktree): Promise<Dossier> {
    const { readings } = this.deps
    const [setup, reading] = await Promise.all([
      this.setupOf(worktree.projectId),
      readings.asWatched(worktree),
    ])
    return {
      ...(await this.describe(worktree, setup, reading)),
      ...(await this.details(worktree, setup, reading)),
    }
  }

  /** There is something to say about it. That takes no Git to know. */
  private isOfInterest(worktree: Worktree): boolean {
    const { ledger, records, activityOf } = this.deps
    if (activityOf(worktree.id) || ledger.latest(worktree.id)) return true
    const record = records.of(worktree.id)
    return record.problem !== null || this.standing(worktree, record).awaitsReview
  }

  /** A setup that cannot be read says so wherever it would run. */
  private setupOf(projectId: string): Promise<Setup> {
    const { setups, projects } = this.deps
    return setups.load(projects.get(projectId)).catch(() => EMPTY_SETUP)
  }

  private async describeAll(
    all: Worktree[],
    read: (worktree: Worktree) => Promise<Reading>,
  ): Promise<Evidence[]> {
    const readable = all.filter(isPresentMember)
    if (!readable[0]) return []
    const setup = await this.setupOf(readable[0].projectId)
    // One that is being deleted, or is damaged, must not hide the others.
    const described = await Promise.allSettled(
      readable.map(async (worktree) => this.describe(worktree, setup, await read(worktree))),
    )
    return described.flatMap((each) => (each.status === 'fulfilled' ? [each.value] : []))
  }

  /** A lane's work is reviewed in its group, and a reviewer's turn is no work on the branch. */
  private standing(
    { id: worktreeId, isMain }: Worktree,
    { finishedAt, reviewed }: EvidenceRecord,
  ): { awaitsReview: boolean; goesOn: boolean; agentId: string | null } {
    const { agents } = this.deps
    const all = [...agents.list({ worktreeId, closed: true }), ...agents.list({ worktreeId })]
    const coders = all.filter(({ job }) => job !== 'review')
    const own = coders.filter(({ job }) => job === null)
    const hasFinished = finishedAt !== null || own.some(hasEnded)
    const goesOn = coders.some((agent) => isAtWork(agent) || agent.limit?.resumes)
    return {
      awaitsReview: !isMain && hasFinished && !reviewed && !goesOn,
      goesOn,
      agentId: own.findLast(({ turns }) => turns > 0)?.id ?? null,
    }
  }

  private async runOf(
    worktree: Worktree,
    setup: Setup,
    reading: Reading,
  ): Promise<{ run: Run; current: boolean } | null> {
    const { ledger } = this.deps
    const latest = ledger.latest(worktree.id)
    if (!latest) return null
    const matching = ledger.find(subjectOf(worktree.projectId, await reading.files(), setup), worktree.id)
    return { run: matching ?? latest, current: matching !== undefined }
  }

  private async describe(worktree: Worktree, setup: Setup, reading: Reading): Promise<Evidence> {
    const { records, activityOf } = this.deps
    // First, so that a run which ends meanwhile shows as under way, and not as never made.
    const activity = activityOf(worktree.id)
    const [summary, found] = await Promise.all([reading.summary(), this.runOf(worktree, setup, reading)])
    const { files, added, removed, ahead, behind, merged, uncommitted } = summary
    const record = records.of(worktree.id)
    const { awaitsReview, goesOn, agentId } = this.standing(worktree, record)
    const toReview = awaitsReview && files > 0 && (!merged || uncommitted > 0)
    // A pass is never shown without its flags. While an agent works, they would be read again at every edit.
    const hasFlags = toReview || (found !== null && (found.current || !goesOn))
    const details = hasFlags ? await this.details(worktree, setup, reading) : null
    return {
      worktreeId: worktree.id,
      projectId: worktree.projectId,
      changes: { files, added, removed },
      ahead,
      behind,
      checks: found && {
        result: resultOf(found.run.outcome),
        current: found.current,
        outcome: found.run.outcome,
        summary: found.run.summary,
      },
      hasChecks: setup.checks.length > 0,
      problem: record.problem,
      activity,
      toReview,
      flags: details?.flags ?? null,
      deepIsIncomplete: details?.deep?.current === true && !details.deep.complete,
      finishedAt: record.finishedAt,
      agentId,
    }
  }

  private async details(
    worktree: Worktree,
    setup: Setup,
    reading: Reading,
  ): Promise<Pick<Dossier, 'tree' | 'flags' | 'unread' | 'run' | 'deep' | 'sentBack'>> {
    const [start, files, { flags, unread }, found] = await Promise.all([
      reading.start(),
      reading.files(),
      reading.findings(setup),
      this.runOf(worktree, setup, reading),
    ])
    const record = this.deps.records.of(worktree.id)
    const outcome = found?.current ? found.run.outcome : 'none'
    const current = record.deep?.subject === deepSubjectOf({ worktree, setup, start, files, record, outcome })
    // An edit or an update does not mend what it found, so that stays until another has looked.
    const deepFlags = (record.deep?.flags ?? []).map((flag) => (current ? flag : { ...flag, outdated: true }))
    return {
      tree: files.tree,
      flags: [
        ...deepFlags,
        ...newCheckoutFlags(
          this.deps.ledger,
          subjectOf(worktree.projectId, files, setup),
          found?.current ? found.run : undefined,
        ),
        ...flags,
      ],
      unread,
      run: found?.run ?? null,
      deep: record.deep && { ...record.deep, current },
      sentBack: record.sends.checks.times,
    }
  }
}
