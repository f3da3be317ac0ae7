import type { Handlers } from '../../shared/method.ts'
import type { groupMethods } from '../../shared/methods/groups.ts'
import type { threadMethods } from '../../shared/methods/threads.ts'
import type { Deletion } from '../lifecycle/cleanup/deletion.ts'
import type { Checks } from '../lifecycle/landing/checks.ts'
import type { LandingQueue } from '../lifecycle/landing/queue.ts'
import { Groups } from '../planning/groups/groups.ts'
import { finishJob } from '../planning/groups/hand-ins.ts'
import { groupHandlers } from '../planning/groups/handlers.ts'
import { Journal } from '../planning/groups/journal.ts'
import { Outside } from '../planning/groups/outside.ts'
import { askAboutGroups } from '../planning/groups/questions.ts'
import { Roles } from '../planning/groups/roles.ts'
import { Runner } from '../planning/groups/runner.ts'
import { followClaims } from '../planning/threads/claims.ts'
import { threadHandlers } from '../planning/threads/handlers.ts'
import { Tasks } from '../planning/threads/tasks.ts'
import type { AgentFeatures } from './agents.ts'
import type { BranchFeatures } from './branches.ts'
import type { Core } from './core.ts'

type Deps = Core &
  Pick<AgentFeatures, 'agents' | 'programs' | 'inbox' | 'usage'> &
  Omit<BranchFeatures, 'handlers'> & { deletion: Deletion; checks: Checks; landing: LandingQueue }

/** The backlog, and the groups that run it. */
export interface PlanFeatures {
  tasks: Tasks
  journal: Journal
  handlers: Handlers<typeof threadMethods & typeof groupMethods>
  /** Call it once agents, creations and landings are recovered. */
  start: () => void
  stop: () => void
}

export function wirePlans(features: Deps): PlanFeatures {
  const base = {
    ...features,
    tasks: new Tasks(features),
    journal: new Journal(features.store),
    roles: new Roles(features),
  }
  const runner = new Runner(base)
  const all = { ...base, runner, groups: new Groups({ ...base, runner }), outside: new Outside(base) }
  askAboutGroups(all)
  return {
    tasks: base.tasks,
    journal: base.journal,
    handlers: {
      ...threadHandlers({ ...all, finishJob: (...job) => finishJob(all, ...job) }),
      ...groupHandlers(all),
    },
    start() {
      followClaims(all)
      runner.start()
    },
    stop: () => runner.stop(),
  }
}
