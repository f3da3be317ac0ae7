// What was seen of a running app, and what that means. It touches nothing, so it is tested by itself.
import type { AppStatus } from '../../../shared/methods/apps.ts'
import type { PortWindow } from '../../checkouts/ports/index.ts'

/** A server often opens a helper's port a moment before its own. */
const OTHER_PORT_GRACE_MS = 2000
/** From here on the system hands ports out, as it does to build tools' workers. */
const FIRST_EPHEMERAL_PORT = 32_768
const EPHEMERAL_GRACE_MS = 12_000
/** Node's debugger, Vite's old reload socket, and LiveReload. */
const HELPER_PORTS = [9229, 24_678, 35_729]
export const START_MS = 60_000

export interface Sighting {
  /** What its own processes have opened. */
  listensOn: number[]
  /** Its port answers, though through a process that it did not start, as Docker's is. */
  isForwarded: boolean
  /** A port that its output says is in use, or its own if a stranger has that. */
  refusedPort: number | null
  /** Since it was started, and since `listensOn` last changed. */
  ageMs: number
  steadyMs: number
}

export interface Verdict {
  /** Where its page is; null while it has none. */
  servedOn: number | null
  trouble: NonNullable<AppStatus['trouble']>['kind'] | null
}

export function judge(sighting: Sighting, port: number, window: PortWindow | null): Verdict {
  const { listensOn, isForwarded, refusedPort, ageMs, steadyMs } = sighting
  const isServedForIt = isForwarded && refusedPort !== port
  if (listensOn.includes(port) || isServedForIt) return { servedOn: port, trouble: null }
  // Another tool's scripts count up from the window's first port, which keeps worktrees apart as well.
  const inWindow = listensOn.find((one) => window && one >= window.first && one < window.first + window.count)
  if (inWindow && steadyMs >= OTHER_PORT_GRACE_MS) return { servedOn: inWindow, trouble: null }
  const [other] = listensOn.filter((one) => !HELPER_PORTS.includes(one))
  const grace = other && other >= FIRST_EPHEMERAL_PORT ? EPHEMERAL_GRACE_MS : OTHER_PORT_GRACE_MS
  if (other && steadyMs >= grace) return { servedOn: other, trouble: 'other-port' }
  if (refusedPort && !other) return { servedOn: null, trouble: 'port-in-use' }
  return { servedOn: null, trouble: ageMs >= START_MS ? 'no-port' : null }
}

/** The port in the last complaint that an address is in use. */
export function refusedPortIn(output: string): number | null {
  const complaints = output.split('\n').filter((line) => /EADDRINUSE|already in use|is in use/i.test(line))
  const ports = complaints.flatMap((line) => /(?::|port |', )(\d{4,5})\b/i.exec(line)?.[1] ?? [])
  return Number(ports.at(-1)) || null
}
