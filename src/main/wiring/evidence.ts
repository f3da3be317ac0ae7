import type { Handlers } from '../../shared/method.ts'
import type { evidenceMethods } from '../../shared/methods/evidence.ts'
import type { TestingDeps } from '../lifecycle/checks/index.ts'
import {
  Checking,
  Dossiers,
  evidenceHandlers,
  EvidenceRecords,
  followWork,
  Readings,
  sendFailuresBack,
} from '../lifecycle/evidence/index.ts'
import type { Checkouts } from './checkouts.ts'
import type { Running } from './running.ts'
import type { Shipping } from './shipping.ts'

/** The part of the lifecycle that checks a worktree's work and puts it before the user. */
export function wireEvidence(
  testing: TestingDeps,
  { watcher }: Checkouts,
  { agents, outbox, apps }: Running,
  { changes, scopes, comments, turnSnapshots, forges, pullRequests, discussions }: Shipping,
): { handlers: Handlers<typeof evidenceMethods>; recover: () => void } {
  const records = new EvidenceRecords(testing)
  const readings = new Readings({ ...testing, watcher, changes, scopes })
  const known = { ...testing, records, readings }
  const checking = new Checking({ ...known, apps })
  const dossiers = new Dossiers({ ...known, agents, activityOf: (id) => checking.activityOf(id) })
  sendFailuresBack({ ...known, checking, agents, outbox, forges, pullRequests, discussions })
  return {
    handlers: evidenceHandlers({ ...known, scopes, comments, dossiers, checking }),
    recover: followWork({ ...known, watcher, agents, turnSnapshots, checking }),
  }
}
