// This folder is the one place where features are put together, an area at a time from the bottom up. Each feature
// gets the platform and, by name, what else it needs. Where a lower area needs an answer from a higher one, it gets
// a function here.
import type { Contract } from '../../shared/contract.ts'
import type { Handlers } from '../../shared/method.ts'
import { createDispatcher, type Dispatcher } from '../api/dispatcher.ts'
import { hostHandlers } from '../api/host-handlers.ts'
import { acrossMembers, appsAcrossMembers } from '../lifecycle/bundles/index.ts'
import { Threads } from '../planning/threads/index.ts'
import type { Foundations } from '../platform/foundations.ts'
import { settingsReader } from '../platform/settings/index.ts'
import type { Serving } from '../remote/serving/index.ts'
import type { Sessions } from '../remote/visits/index.ts'
import type { Agents } from '../running/agents/index.ts'
import { diagnose } from '../running/machine/index.ts'
import { wireCheckouts, type Checkouts } from './checkouts.ts'
import { wireLifecycle } from './lifecycle.ts'
import { wirePlanning } from './planning.ts'
import { wireRemote } from './remote.ts'
import { wireRunning } from './running.ts'
import { wireShipping, type Shipping } from './shipping.ts'

export interface Features {
  dispatch: Dispatcher
  agents: Agents
  sessions: Sessions
  serving: Serving
  /** Finishes or takes back what the last host left half-way. */
  recover: () => Promise<void>
  stop: () => Promise<void>
}

export function wireFeatures(platform: Foundations, stopHost: () => void): Features {
  const threads = new Threads(platform)
  const checkouts: Checkouts = wireCheckouts(platform, {
    statusOf: (checkout) => shipping.changes.status(checkout),
  })
  const running = wireRunning(platform, checkouts, threads)
  const shipping: Shipping = wireShipping(platform, checkouts, running, {
    afterUpdate: (worktree, before) => lifecycle.afterUpdate(worktree, before),
  })
  const lifecycle = wireLifecycle(platform, checkouts, running, shipping)
  const planning = wirePlanning(platform, checkouts, running, shipping, lifecycle, threads)
  const remote = wireRemote(platform, checkouts, running, shipping, (caller) => dispatch(caller))

  const { projects, worktrees, watcher, setups, smartCopy } = checkouts
  const { agents, keychain, programs } = running
  const { tasks, journal } = planning
  const single: Handlers<Contract> = {
    ...checkouts.handlers,
    ...running.handlers,
    ...shipping.handlers,
    ...lifecycle.handlers,
    ...planning.handlers,
    ...remote.handlers,
    ...hostHandlers({
      ...platform,
      watcher,
      worktrees,
      diagnose: (projectId) =>
        diagnose(
          { ...platform, keychain, programs, projects, setups, settings: settingsReader(platform) },
          projectId,
        ),
      servedAt: () => remote.serving.url,
      stop: stopHost,
    }),
  }
  const across = { ...platform, ...shipping, projects, worktrees, setups }
  const handlers = { ...single, ...acrossMembers(across, single), ...appsAcrossMembers(across, single) }
  const dispatch: Dispatcher = createDispatcher(handlers, {
    log: platform.log,
    projects,
    worktrees,
    agents,
    programs,
    threads,
    tasks,
    journal,
  })
  return {
    dispatch,
    agents,
    sessions: remote.sessions,
    serving: remote.serving,
    async recover() {
      remote.start()
      smartCopy.recover()
      void checkouts.deletedFiles.expire()
      await running.start(dispatch)
      await lifecycle.recover()
      const known = checkouts.projects.list().flatMap(({ id }) => checkouts.worktrees.known(id))
      platform.background.run('Finishing a commit', checkouts.gate.recover(known))
      planning.start()
      await remote.serving.resume()
    },
    async stop() {
      planning.stop()
      running.stop()
      await Promise.all([watcher.stop(), remote.stop()])
    },
  }
}
