// The one place where features are wired together.
import type { Contract } from '../shared/contract.ts'
import type { Handlers } from '../shared/method.ts'
import { Agents } from './agents/agents.ts'
import { agentHandlers } from './agents/handlers.ts'
import { Programs } from './agents/programs.ts'
import { createDispatcher, type Dispatcher } from './api/dispatcher.ts'
import { hostHandlers } from './api/host-handlers.ts'
import { appHandlers } from './apps/handlers.ts'
import { Apps } from './apps/apps.ts'
import { Deletion } from './cleanup/deletion.ts'
import { recordIgnored } from './cleanup/ignored-files.ts'
import { Trash } from './cleanup/trash.ts'
import { Inbox, inboxHandlers } from './inbox/inbox.ts'
import { cleanupHandlers } from './cleanup/handlers.ts'
import { Creation } from './creation/creation.ts'
import { creationHandlers } from './creation/handlers.ts'
import { diagnose } from './doctor/doctor.ts'
import { fileHandlers } from './files/handlers.ts'
import { Fetcher } from './git/fetch.ts'
import { mergeHandlers } from './merge/handlers.ts'
import { Merges } from './merge/merges.ts'
import { Ports } from './ports/ports.ts'
import { Projects } from './projects/projects.ts'
import { Proofs } from './proof/proofs.ts'
import { Changes } from './review/changes.ts'
import { reviewHandlers } from './review/handlers.ts'
import { settingsHandlers, settingsReader } from './settings/settings.ts'
import { setupHandlers } from './setup/handlers.ts'
import { Setups } from './setup/setups.ts'
import { spareHandlers } from './smart-copy/handlers.ts'
import { SmartCopy } from './smart-copy/smart-copy.ts'
import { installCliShim } from './system/cli-shim.ts'
import type { Foundations } from './system/foundations.ts'
import { Environments } from './worktrees/environments.ts'
import { projectHandlers, worktreeHandlers } from './worktrees/handlers.ts'
import { terminalHandlers } from './worktrees/shell-handlers.ts'
import { Watcher } from './worktrees/watcher.ts'
import { Worktrees } from './worktrees/worktrees.ts'

export interface Features {
  dispatch: Dispatcher
  agents: Agents
  /** Finishes or takes back what the last host left half-way. */
  recover: () => Promise<void>
  stop: () => Promise<void>
}

export function wireFeatures(foundations: Foundations, stopHost: () => void): Features {
  const projects = new Projects(foundations)
  const ports = new Ports(foundations)
  const setups = new Setups(foundations)
  const base = {
    ...foundations,
    projects,
    ports,
    setups,
    settings: settingsReader(foundations),
    fetcher: new Fetcher(foundations.git),
  }

  const worktrees = new Worktrees(base)
  const environments = new Environments({ ...base, cliFolder: installCliShim(base.home) })
  const core = {
    ...base,
    worktrees,
    environments,
    watcher: new Watcher({ ...base, worktrees }),
    proofs: new Proofs(base),
  }

  const programs = new Programs(core)
  const inbox = new Inbox({
    ...core,
    agentLabel: (id) => agents.list().find((agent) => agent.id === id)?.label ?? null,
  })
  const agents: Agents = new Agents({ ...core, programs })
  const smartCopy = new SmartCopy(core)
  const changes = new Changes(core)
  const merges = new Merges(core)
  const creation = new Creation({
    ...core,
    agents,
    smartCopy,
    onPrepared: async (worktree) =>
      recordIgnored(core, worktree, (await environments.usableSetup(worktree.projectId)).disposable),
  })
  const apps = new Apps(core)
  const trash = new Trash({ ...core, creation })
  const deletion = new Deletion({ ...core, agents, trash, stopApps: (id) => apps.stopAll(id) })
  const all = { ...core, programs, agents, changes, merges, creation, inbox, apps, trash, deletion }

  const handlers: Handlers<Contract> = {
    ...agentHandlers(all),
    ...appHandlers(apps),
    ...cleanupHandlers(all),
    ...creationHandlers(all),
    ...fileHandlers(all),
    ...hostHandlers({ ...all, diagnose: () => diagnose(all), stop: stopHost }),
    ...inboxHandlers(all),
    ...mergeHandlers(all),
    ...projectHandlers(all),
    ...reviewHandlers(all),
    ...settingsHandlers(all),
    ...setupHandlers(setups, all),
    ...spareHandlers(smartCopy),
    ...terminalHandlers(all),
    ...worktreeHandlers(all),
  }
  // Its terminals would have no card left to close them from.
  worktrees.forgotten.on(({ id, title }) =>
    base.background.run(`Closing ${title}`, base.terminals.closeAll(id)),
  )

  return {
    dispatch: createDispatcher(handlers, all),
    agents,
    async recover() {
      smartCopy.recover()
      await deletion.recover()
      await trash.recover()
      creation.recover()
    },
    stop: () => core.watcher.stop(),
  }
}
