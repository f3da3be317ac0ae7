import {
  askAboutGroups,
  finishJob,
  groupHandlers,
  Groups,
  Journal,
  Outside,
  Roles,
  Runner,
  Successions,
  type WorkDeps,
} from '../planning/groups/index.ts'
import { handOverHandlers } from '../planning/hand-over/index.ts'
import { promptHandlers } from '../planning/prompts/index.ts'
import { opinionHandlers, SecondOpinions } from '../planning/second-opinion/index.ts'
import { followClaims, Tasks, threadHandlers, type Threads } from '../planning/threads/index.ts'
import type { Foundations } from '../platform/foundations.ts'
import type { HandlersOf } from './area-handlers.ts'
import type { Checkouts } from './checkouts.ts'
import type { Lifecycle } from './lifecycle.ts'
import type { Running } from './running.ts'
import type { Shipping } from './shipping.ts'

export interface Planning {
  tasks: Tasks
  journal: Journal
  handlers: HandlersOf<'planning'>
  /** Call it once agents, creations and landings are recovered. */
  start: () => void
  stop: () => void
}

export function wirePlanning(
  platform: Foundations,
  { settings, settingsChanged, projects, worktrees, watcher, setups, gate }: Checkouts,
  { agents, predecessors, programs, inbox, usage }: Running,
  { proofs, merges, forges, pullRequests, changes, scopes, comments }: Shipping,
  { creation, afterUpdate, checks, landing, deletion }: Lifecycle,
  threads: Threads,
): Planning {
  const tasks = new Tasks(platform)
  const journal = new Journal(platform.store)
  const roles = new Roles({ ...platform, projects, programs })
  const work: WorkDeps = {
    ...platform,
    creation,
    worktrees,
    threads,
    agents,
    programs,
    journal,
    roles,
    projects,
    proofs,
    forges,
    pullRequests,
    gate,
    merges,
    checks,
    landing,
    afterUpdate,
  }
  const scheduling = { ...work, tasks, usage, settingsChanged }
  const runner = new Runner(scheduling)
  const groups = new Groups({ ...scheduling, runner, deletion, forges })
  const outside = new Outside({ ...work, watcher })
  askAboutGroups({ ...scheduling, inbox, groups, runner })
  const opinions = new SecondOpinions({ ...platform, worktrees, agents, programs, roles, scopes, comments })
  const handingIn = { ...platform, tasks, projects, worktrees, programs, journal, threads }
  return {
    tasks,
    journal,
    handlers: {
      ...threadHandlers({
        ...platform,
        threads,
        tasks,
        agents,
        projects,
        worktrees,
        creation,
        gate,
        finishJob: (...job) => finishJob(handingIn, ...job),
      }),
      ...opinionHandlers(opinions),
      ...promptHandlers({ ...platform, projects }),
      ...handOverHandlers({
        ...scheduling,
        changes,
        scopes,
        predecessors,
        successions: new Successions({ ...scheduling, runner }),
      }),
      ...groupHandlers({ ...scheduling, setups, forges, runner, settings, groups, outside, inbox }),
    },
    start() {
      followClaims({ tasks, agents, worktrees })
      opinions.start()
      runner.start()
    },
    stop: () => runner.stop(),
  }
}
