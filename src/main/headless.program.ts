// The host without a window. It stays while there is a client or work, and a moment longer for a script's next command.
import { toFailure } from '../shared/errors.ts'
import { dataFolder } from '../sockets/data-folder.ts'
import { createLog } from '../sockets/log.ts'
import { writeStartFailure } from '../sockets/start-failure.ts'
import { startHost } from './host.ts'

const LINGER_MS = 5000

const home = dataFolder()
process.on('uncaughtException', (error) => createLog(home)('Unexpected fault', error))
const host = await startHost(home).catch((error: unknown) => {
  try {
    writeStartFailure(home, toFailure(error))
  } finally {
    // On a full disk not even that can be written.
    process.exit(1)
  }
})

if (host) {
  let timer: NodeJS.Timeout | undefined
  const review = (): void => {
    clearTimeout(timer)
    if (!host.hasWork() && host.clients() === 0) timer = setTimeout(host.stop, LINGER_MS)
  }
  host.needsChanged.on(review)
  review()
  for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, host.stop)
  await host.stopped
}
process.exit(0)
