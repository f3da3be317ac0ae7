// Starts Git for the host, and outlives it until the last command has ended. Git dies when nobody reads its output,
// and a rebase that dies half-way has lost its place.
import { setFlagsFromString } from 'node:v8'
import { createServer, type Message } from '../../../shared/peer.ts'
import { launchGit, type GitCommand } from './launch.ts'
import { markRunning } from './orphans.ts'

/** What the host could have cancelled at any time, a fetch say, gets this long to end by itself. */
const GRACE_MS = 10_000

export interface Launch {
  key: number
  command: GitCommand
  cancellable: boolean
  /** Where to show the next host that it still runs. */
  marker: string | null
}

// The optimising compilers would take 6 MB. As an option of Node's, a flag that V8 has dropped would stop the start.
setFlagsFromString('--no-opt --no-maglev --no-sparkplug')

const running = new Map<number, { controller: AbortController; cancellable: boolean }>()

function leaveWhenDone(): void {
  if (!process.connected && running.size === 0) process.exit()
}

// A cancel is a call of its own, so that the cancelled call still answers only once Git has ended.
const server = createServer(
  (message) => process.connected && process.send?.(message, () => {}),
  async (method, input) => {
    const { key, command, cancellable, marker } = input as Launch
    if (method === 'cancel') return running.get(key)?.controller.abort()
    const controller = new AbortController()
    running.set(key, { controller, cancellable })
    const unmark = marker ? markRunning(marker) : null
    return launchGit(command, controller.signal).finally(() => {
      unmark?.()
      running.delete(key)
      leaveWhenDone()
    })
  },
)
process.setMaxListeners(0)
process.on('message', (message) => server.receive(message as Message))
process.on('disconnect', () => {
  leaveWhenDone()
  setTimeout(() => {
    for (const { controller, cancellable } of running.values()) if (cancellable) controller.abort()
  }, GRACE_MS)
})
