// This folder is the one place where features are wired together.
import { join } from 'node:path'
import type { Contract } from '../../shared/contract.ts'
import { BROWSER_PARTITION_PREFIX } from '../../shared/desktop.ts'
import type { Handlers } from '../../shared/method.ts'
import { reclaimMemorySoon } from '../../sockets/reclaim.ts'
import type { Agents } from '../running/agents/agents.ts'
import { proposalHandlers } from '../lifecycle/trial/setup-by-agent.ts'
import { createDispatcher, type Dispatcher } from '../api/dispatcher.ts'
import { hostHandlers } from '../api/host-handlers.ts'
import { Apps } from '../running/apps/apps.ts'
import { appHandlers } from '../running/apps/handlers.ts'
import { Deletion } from '../lifecycle/cleanup/deletion.ts'
import { cleanupHandlers } from '../lifecycle/cleanup/handlers.ts'
import { Trash } from '../lifecycle/cleanup/trash.ts'
import { diagnose } from '../running/machine/doctor.ts'
import { fileHandlers } from '../checkouts/files/handlers.ts'
import { machineHandlers } from '../running/machine/handlers.ts'
import { proposeSetup } from '../checkouts/proposal/propose.ts'
import { verifySetup } from '../lifecycle/trial/verify.ts'
import { settingsHandlers } from '../platform/settings/settings.ts'
import { setupHandlers } from '../checkouts/setup/handlers.ts'
import { spareHandlers } from '../checkouts/smart-copy/handlers.ts'
import { deleteFolder } from '../platform/system/folders.ts'
import type { Foundations } from '../platform/foundations.ts'
import { isTaken } from '../platform/system/paths.ts'
import { projectHandlers, worktreeHandlers } from '../checkouts/worktrees/handlers.ts'
import { terminalHandlers } from '../checkouts/environments/shell-handlers.ts'
import { wireAgents } from './agents.ts'
import { wireBranches } from './branches.ts'
import { wireCore, type Core } from './core.ts'
import { wireLanding } from './landing.ts'
import { wirePlans } from './plans.ts'
import { wireSecrets } from './secrets.ts'
import { environmentHandlers } from '../checkouts/environments/handlers.ts'
import { finishingHandlers } from '../lifecycle/landing/finishing.ts'

export interface Features {
  dispatch: Dispatcher
  agents: Agents
  /** Finishes or takes back what the last host left half-way. */
  recover: () => Promise<void>
  stop: () => Promise<void>
}

/** What goes with a worktree, whoever removed it. */
async function tidyAfter({ terminals, events, home }: Core, worktreeId: string): Promise<void> {
  events.emit({ type: 'forgotten', worktreeId })
  await terminals.closeAll(worktreeId)
  reclaimMemorySoon()
  const browserData = join(
    home,
    'window',
    'Partitions',
    BROWSER_PARTITION_PREFIX.replace('persist:', '') + worktreeId,
  )
  if (isTaken(browserData)) await deleteFolder(browserData)
}

export function wireFeatures(foundations: Foundations, stopHost: () => void): Features {
  const core = wireCore(foundations)
  const { handlers: agentHandlers, start: startAgents, stop: stopAgents, ...agents } = wireAgents(core)
  const { keyedTerminals, ...secrets } = wireSecrets({ ...core, ...agents })
  const { handlers: branchHandlers, ...branches } = wireBranches({ ...core, ...agents, keyedTerminals })
  const { handlers: landingHandlers, ...landing } = wireLanding({
    ...core,
    ...agents,
    ...branches,
    keyedTerminals,
  })
  const base = { ...core, ...agents, ...branches, ...landing, keyedTerminals }

  const apps = new Apps(base)
  const trash = new Trash(base)
  const deletion = new Deletion({ ...base, trash, stopApps: (id) => apps.stopAll(id) })
  const all = { ...base, trash, deletion }
  const plans = wirePlans(all)

  const handlers: Handlers<Contract> = {
    ...agentHandlers,
    ...branchHandlers,
    ...landingHandlers,
    ...plans.handlers,
    ...secrets.handlers,
    ...appHandlers(apps),
    ...cleanupHandlers(all),
    ...environmentHandlers(all),
    ...finishingHandlers(all),
    ...fileHandlers({ ...all, statusOf: (checkout) => all.changes.status(checkout) }),
    ...hostHandlers({ ...all, diagnose: (projectId) => diagnose(all, projectId), stop: stopHost }),
    ...machineHandlers(all),
    ...projectHandlers(all),
    ...proposalHandlers(all),
    ...settingsHandlers(all),
    ...setupHandlers(all.setups, all),
    'setup.propose': ({ projectId }) => proposeSetup(all, all.projects.get(projectId)),
    'setup.verify': (request, context) => verifySetup({ ...all, apps }, request, context),
    ...spareHandlers(all.smartCopy),
    ...terminalHandlers(all),
    ...worktreeHandlers(all),
  }
  const dispatch = createDispatcher(handlers, { ...all, ...plans })
  core.worktrees.forgotten.on(({ id, title }) => core.background.run(`Closing ${title}`, tidyAfter(core, id)))

  return {
    dispatch,
    agents: all.agents,
    async recover() {
      all.smartCopy.recover()
      await secrets.start()
      await startAgents(dispatch)
      await deletion.recover()
      await trash.recover()
      all.creation.recover()
      all.landing.recover()
      plans.start()
    },
    async stop() {
      plans.stop()
      secrets.stop()
      await stopAgents()
      await core.watcher.stop()
    },
  }
}
