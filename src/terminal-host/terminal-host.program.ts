// Owns the PTYs, so that they outlive the app. It holds no rules, and exits when it has no terminal and no client.
import { SpinneyError } from '../shared/errors.ts'
import { tell } from '../shared/listeners.ts'
import { untilAborted, type RawCall } from '../shared/peer.ts'
import type { TerminalEvent, TerminalHostCalls, TerminalHostItem } from '../shared/terminal-host.ts'
import { dataFolder } from '../sockets/data-folder.ts'
import { listen } from '../sockets/link.ts'
import { takeLock } from '../sockets/lock.ts'
import { createLog } from '../sockets/log.ts'
import { reclaimMemorySoon } from '../sockets/reclaim.ts'
import { Session } from './session.ts'

/** How long the host that started this process has to connect. */
const FIRST_CLIENT_MS = 30_000

type Handlers = {
  [Name in keyof TerminalHostCalls]: (
    input: TerminalHostCalls[Name]['input'],
    stream: { signal: AbortSignal; onItem: (item: TerminalHostItem<Name>) => void },
  ) => TerminalHostCalls[Name]['output'] | Promise<TerminalHostCalls[Name]['output']>
}

const sessions = new Map<string, Session>()
const watchers = new Set<(event: TerminalEvent) => void>()

function announce(event: TerminalEvent): void {
  for (const watcher of watchers) tell(watcher, event)
}

function session(id: string): Session {
  const found = sessions.get(id)
  if (!found) throw new SpinneyError('terminal-not-found', 'That terminal is closed.', 'Open a new one.')
  return found
}

const handlers: Handlers = {
  async watch(_input, { signal, onItem }) {
    onItem({ type: 'all', terminals: [...sessions.values()].map(({ terminal }) => terminal) })
    watchers.add(onItem)
    await untilAborted(signal)
    watchers.delete(onItem)
  },
  start(launch) {
    const started: Session = new Session(launch, (type) => announce({ type, terminal: started.terminal }))
    sessions.set(launch.id, started)
    announce({ type: 'started', terminal: started.terminal })
    return started.terminal
  },
  async attach({ id, ...viewer }, { signal, onItem }) {
    const attached = session(id)
    const detach = attached.attach(onItem, viewer)
    await Promise.race([untilAborted(signal), attached.closed.promise])
    detach()
  },
  acknowledge: ({ id, viewerId, chars }) => sessions.get(id)?.viewers.acknowledge(viewerId, chars),
  write: ({ id, data }) => session(id).write(data),
  resize: ({ id, cols, rows }) => session(id).resize(cols, rows),
  text: ({ id, lines }) => session(id).screen.text(lines),
  glance: ({ id }) => ({ ...session(id).screen.glance(), title: session(id).terminal.title }),
  close({ id }) {
    const closing = sessions.get(id)
    if (!closing) return
    sessions.delete(id)
    closing.close()
    reclaimMemorySoon()
    announce({ type: 'closed', terminal: closing.terminal })
  },
}

const home = dataFolder()
if (takeLock(home, 'terminals')) {
  const log = createLog(home, 'terminal-host')
  // One terminal's fault must not end every agent.
  process.on('uncaughtException', (error) => log('Unexpected fault', error))
  const handle: RawCall = async (method, input, stream) =>
    (handlers[method as keyof Handlers] as (input: unknown, stream: unknown) => unknown)(input, stream)
  const exitIfUnused = (): void => {
    if (sessions.size > 0 || listener.connections() > 0) return
    listener.close()
    process.exit(0)
  }
  const listener = await listen(home, 'terminals', {
    capabilities: Object.keys(handlers),
    asUser: handle,
    onConnectionsChanged: exitIfUnused,
  })
  setTimeout(exitIfUnused, FIRST_CLIENT_MS)
}
