import { createServer, type Message } from '../../../shared/peer.ts'
import { launchGit, type GitCommand } from './launch.ts'

const running = new Map<number, AbortController>()

// A cancel is a call of its own, so that the cancelled call still answers only once Git has ended.
const server = createServer(
  (message) => process.connected && process.send?.(message),
  async (method, input) => {
    const { key, launch } = input as { key: number; launch: GitCommand }
    if (method === 'cancel') return running.get(key)?.abort()
    const controller = new AbortController()
    running.set(key, controller)
    return launchGit(launch, controller.signal).finally(() => running.delete(key))
  },
)
process.on('message', (message) => server.receive(message as Message))
process.on('disconnect', () => process.exit())
