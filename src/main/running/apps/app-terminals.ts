// An app is a terminal, so it outlives the host. Its ports are looked at while it starts, when its output begins or
// ends, and when someone asks; an app that sits idle costs nothing.
import { setTimeout as delay } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import type { Terminal } from '../../../shared/methods/terminals.ts'
import { isAnswering, type Ports } from '../../checkouts/ports/index.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { listenersAmong, listProcesses, SharedReads, treeOf } from '../../platform/system/index.ts'
import { terminalTag } from '../../platform/terminals/index.ts'
import { isHeldByStranger } from './port-holders.ts'
import { judge, refusedPortIn, START_MS, type Sighting, type Verdict } from './sighting.ts'

const FIRST_POLL_MS = 50
const SLOWEST_POLL_MS = 2000
/** Connecting to its own port is cheap. Reading every process's sockets is done less often. */
const FULL_LOOK_EVERY_MS = 700
const OUTPUT_LINES = 40

export const portOf = ({ port = 0 }: Terminal): number => port

export type Seen = Verdict & Pick<Sighting, 'listensOn' | 'refusedPort'> & { isNode: boolean }

interface Tracked {
  startedAt: number
  changedAt: number
  /** On its port, if not one of its own processes. */
  answerer: 'forwarder' | 'stranger' | null
  seen: Seen
  /** While it is being polled. */
  watch?: Promise<void>
  /** Resolves once there is something definite to say. */
  settled: PromiseWithResolvers<void>
}

type Dependencies = Pick<Foundations, 'terminals' | 'events' | 'background' | 'log'> & {
  ports: Ports
  worktrees: Worktrees
}

export const UNSEEN: Seen = { listensOn: [], refusedPort: null, servedOn: null, trouble: null, isNode: false }

export class AppTerminals {
  private readonly deps: Dependencies
  private readonly tracked = new Map<string, Tracked>()
  private readonly looks = new SharedReads<Seen>()

  constructor(deps: Dependencies) {
    this.deps = deps
    deps.terminals.changes.on(({ type, terminal }) => {
      if (terminal.kind !== 'app') return
      if (type === 'activity') {
        // It does not connect, since a server that logs each connection would then never rest.
        if (this.tracked.has(terminal.id))
          this.inBackground(this.look(terminal, false).then(() => this.watch(terminal)))
        return
      }
      if (type !== 'started') {
        this.tracked.get(terminal.id)?.settled.resolve()
        this.tracked.delete(terminal.id)
      }
      this.announce(terminal)
    })
  }

  list(worktreeId?: string): Terminal[] {
    return this.deps.terminals.list(worktreeId).filter(({ kind }) => kind === 'app')
  }

  find(worktreeId: string, name: string): Terminal | undefined {
    return this.list(worktreeId).find((terminal) => terminal.name === name)
  }

  /** As it is now. */
  async see(terminal: Terminal, { portless = false }: { portless?: boolean }): Promise<Seen> {
    if (!this.runs(terminal)) return UNSEEN
    if (portless) return { ...UNSEEN, ...(await this.socketsOf(terminal)) }
    this.track(terminal)
    const seen = await this.look(terminal, true)
    this.watch(terminal)
    return seen
  }

  /** Resolves once the app serves, is in trouble, or has ended. */
  settled(terminal: Terminal): Promise<void> {
    if (!this.runs(terminal)) return Promise.resolve()
    const { settled } = this.track(terminal)
    this.watch(terminal)
    return settled.promise
  }

  /** Each member of a task lists the apps of all. */
  private announce(terminal: Terminal): void {
    for (const { worktreeId } of this.deps.worktrees.taskOf(terminal.worktreeId))
      this.deps.events.changed('apps', { worktreeId })
  }

  private runs({ id }: Terminal): boolean {
    return this.deps.terminals.find(id)?.exitCode === null && !this.deps.background.signal.aborted
  }

  private track({ id }: Terminal): Tracked {
    const now = Date.now()
    const tracked = this.tracked.get(id) ?? {
      startedAt: now,
      changedAt: now,
      answerer: null,
      seen: UNSEEN,
      settled: Promise.withResolvers<void>(),
    }
    this.tracked.set(id, tracked)
    return tracked
  }

  private async socketsOf({ id, pid }: Terminal): Promise<Pick<Seen, 'listensOn' | 'isNode'>> {
    const processes = await listProcesses()
    const listeners = await listenersAmong(treeOf(processes, [pid], terminalTag(id)))
    return {
      listensOn: [...new Set(listeners.map(({ port }) => port))].sort((first, second) => first - second),
      isNode: processes.some(
        (entry) => /^node\b/.test(entry.name) && listeners.some((one) => one.pid === entry.pid),
      ),
    }
  }

  /** Who answers on the app's port, given that the app itself does not. */
  private async answererFor(terminal: Terminal): Promise<Tracked['answerer']> {
    const port = portOf(terminal)
    const isAnotherApps = [...this.tracked].some(
      ([id, { seen }]) => id !== terminal.id && seen.listensOn.includes(port),
    )
    if (isAnotherApps) return 'stranger'
    const isStranger = await isHeldByStranger(port, this.deps.worktrees.get(terminal.worktreeId).path)
    // A program that only tried whether the port is free has gone by now.
    if (!(await isAnswering(port))) return null
    return isStranger ? 'stranger' : 'forwarder'
  }

  private look(terminal: Terminal, connects: boolean): Promise<Seen> {
    const { terminals, ports } = this.deps
    return this.looks.read(`${terminal.id} ${connects}`, async () => {
      const port = portOf(terminal)
      // Before the sockets are read, so that a port that the app opens in between is not taken for a stranger's.
      const answers = connects && (await isAnswering(port))
      const sockets = await this.socketsOf(terminal)
      const { listensOn } = sockets
      const hasOwnPort = listensOn.includes(port)
      const output = hasOwnPort
        ? ''
        : await terminals.call('text', { id: terminal.id, lines: OUTPUT_LINES }).catch(() => '')
      const answerer = answers && !hasOwnPort ? await this.answererFor(terminal) : null
      const tracked = this.tracked.get(terminal.id)
      if (!tracked) return UNSEEN

      if (connects) tracked.answerer = answerer
      if (!isDeepStrictEqual(listensOn, tracked.seen.listensOn)) tracked.changedAt = Date.now()
      const refusedPort = refusedPortIn(output) ?? (tracked.answerer === 'stranger' ? port : null)
      const times = { ageMs: Date.now() - tracked.startedAt, steadyMs: Date.now() - tracked.changedAt }
      const sighting = { listensOn, refusedPort, isForwarded: tracked.answerer === 'forwarder', ...times }
      const seen = { ...sockets, refusedPort, ...judge(sighting, port, ports.windowOf(terminal.worktreeId)) }
      if (!isDeepStrictEqual(seen, tracked.seen)) this.announce(terminal)
      tracked.seen = seen
      if (seen.servedOn || seen.trouble) tracked.settled.resolve()
      return seen
    })
  }

  private watch(terminal: Terminal): void {
    const tracked = this.tracked.get(terminal.id)
    if (!tracked || tracked.watch) return
    tracked.watch = this.poll(terminal, tracked).finally(() => delete tracked.watch)
    this.inBackground(tracked.watch)
  }

  /** Until it has its own port; but no longer than it may take to start, unless it is still printing. */
  private async poll(terminal: Terminal, tracked: Tracked): Promise<void> {
    const port = portOf(terminal)
    const isStarting = (): boolean =>
      Date.now() < tracked.changedAt + START_MS + SLOWEST_POLL_MS ||
      Boolean(this.deps.terminals.find(terminal.id)?.printing)
    let lookedAt = Date.now()
    for (
      let pause = FIRST_POLL_MS;
      this.runs(terminal) && tracked.seen.servedOn !== port && isStarting();
      pause = Math.min(SLOWEST_POLL_MS, pause * 1.02)
    ) {
      const mayBeUp = tracked.answerer !== 'stranger' && (await isAnswering(port))
      if (mayBeUp || Date.now() > lookedAt + FULL_LOOK_EVERY_MS) {
        if ((await this.look(terminal, true)).servedOn === port) return
        lookedAt = Date.now()
      }
      await delay(pause, undefined, { ref: false })
    }
  }

  /** Not through `background`, which would keep a headless host for it. */
  private inBackground(work: Promise<unknown>): void {
    work.catch((error: unknown) => this.deps.log('Looking at an app’s ports', error))
  }
}
