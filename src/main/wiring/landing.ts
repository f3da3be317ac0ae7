import type { Handlers } from '../../shared/method.ts'
import type { conflictMethods } from '../../shared/methods/conflicts.ts'
import type { landingMethods } from '../../shared/methods/landing.ts'
import type { Agents } from '../running/agents/agents.ts'
import { Forecaster } from '../shipping/forecast/forecast.ts'
import { conflictHandlers } from '../shipping/forecast/handlers.ts'
import type { Inbox } from '../running/inbox/inbox.ts'
import { Checks } from '../lifecycle/landing/checks.ts'
import { landingHandlers } from '../lifecycle/landing/handlers.ts'
import { LandingQueue } from '../lifecycle/landing/queue.ts'
import type { KeyedTerminals } from '../running/secrets/keyed-terminals.ts'
import type { BranchFeatures } from './branches.ts'
import type { Core } from './core.ts'

type Deps = Core &
  Omit<BranchFeatures, 'handlers'> & { agents: Agents; inbox: Inbox; keyedTerminals: KeyedTerminals }

/** What happens between branches: the conflict forecast and the landing queue. */
export interface LandingFeatures {
  checks: Checks
  landing: LandingQueue
  handlers: Handlers<typeof conflictMethods & typeof landingMethods>
}

export function wireLanding(deps: Deps): LandingFeatures {
  const checks = new Checks(deps)
  const landing = new LandingQueue({ ...deps, checks })
  return {
    checks,
    landing,
    handlers: {
      ...conflictHandlers({ ...deps, forecaster: new Forecaster(deps) }),
      ...landingHandlers({ ...deps, landing }),
    },
  }
}
