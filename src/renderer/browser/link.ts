// Keeps a browser connected to the host, in one session for as long as the page lives.
import type { Output } from '../../shared/contract.ts'
import { isInShortBreak, type CallLine, type Carrier, type Opening } from '../../shared/resumable-calls.ts'
import { CLOSE_CODES } from '../../shared/serving.ts'
import { Signal } from '../../shared/signal.ts'
import { useMachineStore, type OwnLink } from '../host/machine-store.ts'
import { PAGE_ID } from '../host/page-id.ts'
import { credential, isRefused } from './pairing.ts'
import { openSocket, type Socket } from './socket.ts'

const RETRY_MS = { first: 250, longest: 5000 }

export type Outcome = 'connected' | 'unreachable' | 'unpaired' | 'revoked'

function show(change: Partial<OwnLink>): void {
  useMachineStore.setState(({ own }) => ({ own: { ...own, ...change } }))
}

export class BrowserLink implements Carrier {
  readonly names = { machine: 'Spinney', host: 'Spinney' }
  readonly opened = new Signal<Opening>()
  readonly beat = new Signal<CallLine>()
  readonly changed = new Signal<void>()
  readonly ended = new AbortController().signal
  line: (Socket & CallLine) | null = null
  lostAt: number | null = null
  /** That of the first host that it reached. */
  greeting: Output<'devices.greet'> | undefined
  private logins = 0
  private endPause = (): void => {}

  get status(): Carrier['status'] {
    return { state: this.line ? 'connected' : 'offline', failure: null }
  }

  /** Resolves with how the first try went. Unless this browser is not paired, it goes on trying. */
  async start(): Promise<Outcome> {
    if (!credential()) return 'unpaired'
    const outcome = await this.connect()
    if (outcome !== 'revoked') void this.keepUp()
    return outcome
  }

  private async keepUp(): Promise<void> {
    const tryNow = (): void => this.endPause()
    show({ tryNow })
    window.addEventListener('online', tryNow)
    document.addEventListener('visibilitychange', tryNow)
    window.addEventListener('vite:preloadError', () => show({ needsReload: 'incomplete' }))
    // The socket itself would notice only by the silence.
    window.addEventListener('offline', () => this.line?.close())
    for (let pauseMs = RETRY_MS.first; ; pauseMs = Math.min(pauseMs * 2, RETRY_MS.longest)) {
      if (this.line) {
        await this.untilLost(this.line)
        pauseMs = RETRY_MS.first
      }
      await new Promise<void>((resolve) => {
        this.endPause = resolve
        setTimeout(resolve, pauseMs)
      })
      // Loading afresh takes all that the host has said off the screen.
      if ((await this.connect()) === 'revoked') return location.reload()
    }
  }

  private async untilLost(line: Socket): Promise<void> {
    const code = await line.closed
    this.line = null
    this.lostAt = line.heardAt
    show({ state: code === CLOSE_CODES.stopped ? 'stopped' : 'offline', heardAt: line.heardAt })
    this.changed.emit()
  }

  private async connect(): Promise<Outcome> {
    let socket: Socket | undefined
    try {
      socket = await openSocket(credential() ?? '')
      await this.openSession(Object.assign(socket, { of: { session: PAGE_ID, login: ++this.logins } }))
      return 'connected'
    } catch {
      socket?.close()
      return (await isRefused()) ? 'revoked' : 'unreachable'
    }
  }

  private async openSession(line: Socket & CallLine): Promise<void> {
    const held = new Promise<boolean>((resolve, reject) => {
      // It answers the host's beat, because a hidden tab's own timers run only once a minute.
      const onItem = (resumed: boolean): void => {
        resolve(resumed)
        if (this.line === line) this.beat.emit(line)
      }
      line.call('link.hold', line.of, { onItem }).catch(reject)
    })
    const [resumed, greeting] = await Promise.all([held, line.call('devices.greet', {})])
    const { deviceId, platform, build } = greeting
    this.greeting ??= greeting
    this.line = line
    this.opened.emit({ line, resumed, afterShortBreak: isInShortBreak(this) })
    show({
      state: 'connected',
      heardAt: null,
      deviceId,
      hostPlatform: platform,
      ...(build !== this.greeting.build && { needsReload: 'updated' }),
    })
  }
}
