import manifest from '../../../package.json' with { type: 'json' }
import type { Handlers } from '../../shared/method.ts'
import type { Diagnosis, HostEvent, hostMethods } from '../../shared/methods/host.ts'
import { untilAborted } from '../../shared/peer.ts'
import type { Watcher, Worktrees } from '../checkouts/worktrees/index.ts'
import type { Foundations } from '../platform/foundations.ts'

type Deps = Foundations & {
  watcher: Watcher
  worktrees: Worktrees
  diagnose: (onlyProject?: string) => Promise<Diagnosis[]>
  servedAt: () => string | null
  stop: () => void
}

export function hostHandlers({
  home,
  events,
  terminals,
  background,
  watcher,
  worktrees,
  diagnose,
  servedAt,
  stop,
}: Deps): Handlers<typeof hostMethods> {
  let windows = 0
  /** What the next window to open should show. */
  let unshown: HostEvent | undefined

  return {
    async 'host.events'({ window }, { signal, emit }) {
      emit({ type: 'changed', topic: 'host' })
      const stopListening = events.relayToClient(emit)
      if (!window) return untilAborted(signal).then(stopListening)
      if (unshown) emit(unshown)
      unshown = undefined
      windows++
      await untilAborted(signal)
      windows--
      stopListening()
    },
    'host.watch': (_input, { signal }) => untilAborted(signal).then(watcher.retain()),
    async 'host.status'(_input, { caller }) {
      const work = await Promise.all(
        terminals.list().map(async ({ id, worktreeId }) => {
          const program = await terminals.busyWith(id)
          if (!program || !worktrees.exists(worktreeId)) return []
          const { title, projectId } = worktrees.get(worktreeId)
          return caller.kind === 'user' || caller.projectId === projectId ? [`${program} in ${title}`] : []
        }),
      )
      return {
        pid: process.pid,
        version: manifest.version,
        home,
        windows,
        serving: caller.kind === 'user' ? servedAt() : null,
        running: [...work.flat(), ...(caller.kind === 'user' ? background.labels() : [])],
      }
    },
    async 'host.stop'({ all }) {
      if (all) {
        // First, so that nothing reacts to the terminals' end by starting new ones.
        background.stop(true)
        await terminals.closeAll()
      }
      // After the answer has gone out.
      setImmediate(stop)
    },
    'host.show'(place) {
      if (windows > 0) events.emit({ type: 'show', ...place })
      else unshown = { type: 'show', ...place }
      return windows > 0
    },
    'host.doctor': (_input, { caller }) => diagnose(caller.kind === 'agent' ? caller.projectId : undefined),
  }
}
