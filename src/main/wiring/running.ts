import type { Thread } from '../../shared/methods/threads.ts'
import type { Dispatcher } from '../api/dispatcher.ts'
import { openLoopback, type Loopback } from '../api/loopback.ts'
import type { Threads } from '../planning/threads/index.ts'
import type { Foundations } from '../platform/foundations.ts'
import { BorrowedKeychain } from '../platform/lender/index.ts'
import { openKeychain, type Keychain } from '../platform/system/index.ts'
import {
  agentHandlers,
  AgentRows,
  Agents,
  Attachments,
  browserHandlers,
  Launcher,
  mirrorInInbox,
  Outbox,
  Predecessors,
  Programs,
  Runs,
  Stoppages,
  Turns,
  type LauncherDeps,
  type MonitorDeps,
} from '../running/agents/index.ts'
import { appHandlers, Apps } from '../running/apps/index.ts'
import { Inbox, inboxHandlers } from '../running/inbox/index.ts'
import { heavyHandlers, machineHandlers } from '../running/machine/index.ts'
import {
  Borrowing,
  Broker,
  Gateway,
  GrantRequests,
  Grants,
  KeyedTerminals,
  secretHandlers,
  UseLog,
  Vault,
} from '../running/secrets/index.ts'
import { Usage } from '../running/usage/index.ts'
import { waitingHandlers } from '../running/waiting/index.ts'
import type { HandlersOf } from './area-handlers.ts'
import type { Checkouts } from './checkouts.ts'

export interface Running {
  keychain: Keychain
  vault: Vault
  /** Null on the user's own machine. */
  borrowing: Borrowing | null
  programs: Programs
  inbox: Inbox
  usage: Usage
  agents: Agents
  outbox: Outbox
  predecessors: Predecessors
  keyedTerminals: KeyedTerminals
  apps: Apps
  handlers: HandlersOf<'running'>
  /** Opens the loopback endpoints, and picks up what outlived the last host. */
  start: (dispatch: Dispatcher) => Promise<void>
  stop: () => void
}

/** `threads` tells whose grants a worktree shares. */
export function wireRunning(platform: Foundations, checkouts: Checkouts, threads: Threads): Running {
  const {
    settings,
    settingsChanged,
    projects,
    worktrees,
    environments,
    copies,
    setups,
    ports,
    isolation,
    keyFiles,
    cliFolder,
  } = checkouts
  let loopback: Loopback | undefined
  const loopbackUrl = (): string => loopback?.url ?? ''
  const programs = new Programs({ ...platform, settings })
  const rows = new AgentRows(platform.store)
  const labelOf = (name: string): string => programs.adapterOf(name).label
  const agentLabel = (id: string): string => labelOf(rows.find(id)?.name ?? 'An agent')
  const inbox = new Inbox({ ...platform, worktrees, agentLabel })
  const usage = new Usage({ ...platform, worktrees, projects, labelOf })
  const following: MonitorDeps = {
    ...platform,
    worktrees,
    rows,
    turns: new Turns(rows, platform.log),
    inbox,
    usage,
  }
  const launching: LauncherDeps = {
    ...platform,
    projects,
    worktrees,
    environments,
    programs,
    copies,
    rows,
    loopbackUrl,
  }
  const launcher = new Launcher(launching)
  const attachments = new Attachments(platform)
  const runs = new Runs({ ...following, programs, launcher, attachments })
  const agents = new Agents({
    ...following,
    ...launching,
    settings,
    settingsChanged,
    launcher,
    runs,
    attachments,
  })
  agents.onWorkStart(async (agent) => usage.expectFrom(agent))
  const stoppages = new Stoppages({ ...following, agents })
  const outbox = new Outbox({ ...following, agents })
  mirrorInInbox({ ...following, runs, stoppages, labelOf })

  const borrowed = platform.lender && new BorrowedKeychain(platform.lender)
  const keychain = borrowed ?? openKeychain(platform.home)
  const threadOf = (worktreeId: string): Thread | null => threads.of(worktreeId)
  const grants = new Grants({ ...platform, worktrees, threadOf })
  const vault = new Vault({ ...platform, keychain })
  const useLog = new UseLog(platform)
  const broker = new Broker({ ...platform, vault, grants, useLog })
  const tellAgent = (agentId: string, text: string): void => agents.tell(agentId, text)
  const requests = new GrantRequests({
    ...platform,
    vault,
    grants,
    useLog,
    inbox,
    worktrees,
    threadOf,
    tellAgent,
  })
  const gateway = new Gateway({ ...platform, broker, useLog, worktrees })
  const keyedTerminals = new KeyedTerminals({ ...platform, broker, requests, grants, keyFiles })
  agents.addBriefing((worktree) => {
    const members = worktrees.membersOf(worktree)
    return vault.briefing(members.map(({ projectId }) => projectId))
  })
  worktrees.forgotten.on(({ id }) => grants.forgetWorktree(id))
  threads.removed.on((id) => grants.forgetWorktree(id))

  const apps = new Apps({
    ...platform,
    projects,
    worktrees,
    environments,
    setups,
    ports,
    isolation,
    keyedTerminals,
  })
  return {
    keychain,
    vault,
    borrowing: borrowed && new Borrowing({ keychain: borrowed, vault, grants }),
    programs,
    inbox,
    usage,
    agents,
    outbox,
    predecessors: new Predecessors({ ...following, agents, programs }),
    keyedTerminals,
    apps,
    handlers: {
      ...agentHandlers({ ...platform, agents, programs, worktrees, launcher, rows, stoppages, outbox }),
      ...inboxHandlers({ inbox }),
      ...browserHandlers(),
      ...waitingHandlers({ agents, worktrees }),
      'usage.summary': (scope) => usage.summary(scope),
      ...secretHandlers({
        ...platform,
        projects,
        worktrees,
        environments,
        inbox,
        vault,
        grants,
        useLog,
        broker,
        requests,
        threadOf,
        gateway,
        keyFiles,
        agentLabel,
      }),
      ...appHandlers(apps),
      ...heavyHandlers({ ...platform, worktrees }),
      ...machineHandlers({ ...platform, worktrees, cliFolder }),
    },
    async start(dispatch) {
      await useLog.recover()
      await gateway.recover()
      loopback = await openLoopback({ ...platform, agents, worktrees, dispatch })
      await agents.recover()
      stoppages.start()
      outbox.start()
      attachments.pruneDaily()
    },
    stop() {
      gateway.stop()
      grants.stop()
      loopback?.close()
      runs.dispose()
    },
  }
}
