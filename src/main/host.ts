import { contract } from '../shared/contract.ts'
import type { RawCall } from '../shared/peer.ts'
import { listen } from '../sockets/link.ts'
import { takeLock } from '../sockets/lock.ts'
import { createLog } from '../sockets/log.ts'
import { Mailbox } from '../sockets/mailbox.ts'
import { isRemoteHome } from '../sockets/remote-identity.ts'
import { isInUntrustedFork, knownCheckouts } from './checkouts/worktrees/index.ts'
import { Git, GitProcesses, withinChanges } from './platform/git/index.ts'
import { HeavyQueue } from './platform/heavy/index.ts'
import { Lender } from './platform/lender/index.ts'
import { settingsReader } from './platform/settings/index.ts'
import { migrations, openStore } from './platform/store/index.ts'
import {
  Background,
  createLoginEnvironment,
  Events,
  machineCapacity,
  MEND_PROFILE,
  Network,
  Profile,
  Signal,
  tendReserve,
  treatArchivesAsFiles,
} from './platform/system/index.ts'
import { Terminals } from './platform/terminals/index.ts'
import { wireFeatures } from './wiring/features.ts'

export interface Host {
  /** Calls as the user. */
  call: RawCall
  /** Whether an agent, an app, work in the background, serving or a caller whose link broke needs a host. Shells do not. */
  hasWork: () => boolean
  clients: () => number
  /** The answer of `hasWork` or `clients` may have changed. */
  needsChanged: Signal<void>
  /** Terminals go on. */
  stop: () => Promise<void>
  stopped: Promise<void>
}

/** Null if another host owns the data folder. */
export async function startHost(home: string): Promise<Host | null> {
  treatArchivesAsFiles()
  const unlock = takeLock(home, 'host')
  if (!unlock) return null
  try {
    return await run(home, unlock)
  } catch (error) {
    unlock()
    throw error
  }
}

async function run(home: string, unlock: () => void): Promise<Host> {
  const log = createLog(home)
  tendReserve(home)
  const { store, close: closeStore } = openStore(home, migrations(), log)
  const profile = new Profile(home)
  const loginEnvironment = createLoginEnvironment(home, profile, () => knownCheckouts(store))
  const terminals = new Terminals(home)
  const background = new Background(log)
  await terminals.reconnect()
  const mailbox = new Mailbox(home, log)
  if (terminals.list().some(({ kind }) => kind === 'agent')) mailbox.open()

  const events = new Events()
  profile.changed.on(() => {
    if (background.signal.aborted) return
    if (profile.late) background.run('Reading your shell’s profile', profile.late)
    events.changed('agents')
    if (profile.trouble) events.notice(profile.trouble, MEND_PROFILE)
  })
  const settings = settingsReader({ store })
  const heavy = new HeavyQueue({
    capacity: machineCapacity(),
    // Jobs still leave the queue after a stopping host has closed its store.
    usersCap: () => (background.signal.aborted ? 1 : settings().heavyCap),
    onChange: () => events.changed('heavy'),
  })
  const stopRequested = Promise.withResolvers<void>()
  const foundations = {
    home,
    store,
    log,
    profile,
    loginEnvironment,
    network: new Network(loginEnvironment),
    terminals,
    background,
    mailbox,
    git: new Git(new GitProcesses(home, loginEnvironment, (folder) => isInUntrustedFork(store, folder))),
    events,
    heavy,
    lender: isRemoteHome(home) ? new Lender() : null,
  }
  const features = wireFeatures(foundations, stopRequested.resolve)
  await features.recover()

  const needsChanged = new Signal<void>()
  terminals.changes.on(() => needsChanged.emit())
  background.changed.on(() => needsChanged.emit())
  features.sessions.changed.on(() => needsChanged.emit())
  features.serving.changed.on(() => needsChanged.emit())
  const asUser = features.dispatch({ kind: 'user' })
  const listener = await listen(home, 'host', {
    capabilities: Object.keys(contract),
    asUser,
    asAgent: (token) => features.dispatch(features.agents.callerFor(token)),
    around: ({ withinChanges: ids = [], heavyPlace }, answer) =>
      heavy.lendingWhile(heavyPlace, () => withinChanges(ids, answer)),
    onConnectionsChanged: () => needsChanged.emit(),
    mailbox,
  })

  const stopped = stopRequested.promise.then(async () => {
    background.stop()
    profile.stop()
    await features.stop()
    await terminals.disconnect()
    closeStore()
    listener.close()
    unlock()
  })
  return {
    call: asUser,
    hasWork: () =>
      features.sessions.areOpen ||
      features.serving.url !== null ||
      background.labels().length > 0 ||
      terminals.list().some(({ kind, exitCode }) => kind !== 'shell' && exitCode === null),
    clients: listener.connections,
    needsChanged,
    stop() {
      stopRequested.resolve()
      return stopped
    },
    stopped,
  }
}
