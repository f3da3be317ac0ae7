// What the user is told about one app.
import type { AppStatus } from '../../../shared/methods/apps.ts'
import type { Terminal } from '../../../shared/methods/terminals.ts'
import { appPort, ownHostOf, type Place } from '../../checkouts/isolation/index.ts'
import { portOf, type Seen } from './app-terminals.ts'

/** A page may be a whole address, of which only this host counts: some servers answer to no other name. */
const PINNED_HOST = /^https?:\/\/(127\.0\.0\.1)\b/

function stateOf(terminal: Terminal | undefined, { servedOn }: Seen, portless: boolean): AppStatus['state'] {
  if (!terminal) return 'stopped'
  if (terminal.exitCode !== null) return 'exited'
  if (portless) return 'running'
  return servedOn ? 'listening' : 'starting'
}

function troubleOf(name: string, port: number, seen: Seen, holder: string | null): AppStatus['trouble'] {
  const { trouble: kind, servedOn, refusedPort } = seen
  if (kind === 'other-port')
    return { kind, port: servedOn, text: `${name} listens on ${servedOn}, not on its port ${port}.` }
  if (kind === 'no-port')
    return { kind, port: null, text: `${name} runs, but does not listen on its port ${port}.` }
  if (!kind) return null
  const wish = refusedPort === port ? `its port ${port}` : `port ${refusedPort}, not its port ${port}`
  return {
    kind,
    port: refusedPort,
    text: `${name} wants ${wish}, and that ${holder ? `is held by ${holder}` : 'was in use'}.`,
  }
}

/** What an app is told of the other members when it starts. Undefined if there are none. */
export function neighboursAt({ neighbours }: Place): string | undefined {
  return (
    neighbours
      .map(({ name, window }) => `${name}:${window.first}`)
      .sort()
      .join('/') || undefined
  )
}

function outdated(place: Place, terminal: Terminal | undefined): AppStatus['trouble'] {
  if (terminal?.exitCode !== null || terminal.neighbours === neighboursAt(place)) return null
  const text = `${terminal.name} started before its task changed, so it may still call the old addresses.`
  return { kind: 'outdated', port: null, text }
}

/** Why the worktree's own host name would not work for this app. */
function ownUrlObstacle({ worktree, setup }: Place, isPinned: boolean): AppStatus['ownUrlObstacle'] {
  if (worktree.isMain) return null
  if (isPinned) return 'host-fixed'
  // A page would then call its API under another name, which CORS refuses and whose cookies are shared.
  const namesApps = /:\$\{SPINNEY_(RUN_\w+_)?PORT\}/.test(JSON.stringify([setup.dotenv, setup.env]))
  return namesApps && !setup.ownHost ? 'own-host-off' : null
}

/** `holder` has the port that the app's output says is in use. */
export function statusOf(
  place: Place,
  name: string,
  terminal: Terminal | undefined,
  seen: Seen,
  holder: string | null,
): AppStatus {
  const { worktree, setup } = place
  const app = setup.run.find((one) => one.name === name)
  const port = terminal ? portOf(terminal) : appPort(place, name)
  const page = app?.page ?? ''
  const pinned = PINNED_HOST.exec(page)?.[1]
  const urlAt = (host: string): string =>
    `http://${host}:${seen.servedOn ?? port}/${page.replace(/^(https?:\/\/[^/]*)?\/*/, '')}`
  return {
    name,
    port,
    state: stateOf(terminal, seen, app?.portless ?? false),
    exitCode: terminal?.exitCode ?? null,
    url: urlAt(pinned ?? (setup.ownHost ? ownHostOf(worktree) : 'localhost')),
    ownUrl: urlAt(ownHostOf(worktree)),
    ownUrlObstacle: ownUrlObstacle(place, pinned !== undefined),
    listensOn: seen.listensOn,
    trouble: troubleOf(name, port, seen, holder) ?? outdated(place, terminal),
    terminalId: terminal?.id ?? null,
  }
}
