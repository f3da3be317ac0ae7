// Whether the app is served, and where. That is stored, so the next host goes on with it.
import { hasCode, messageOf, SpinneyError, toFailure } from '../../../shared/errors.ts'
import type { Failure } from '../../../shared/failure.ts'
import type { Address, ServingStatus } from '../../../shared/methods/serving.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { KeyedQueue, Signal } from '../../platform/system/index.ts'
import { checkedAddress, DEFAULT_ADDRESS, originsOf } from './addresses.ts'
import { APP_FILES, hasAppFiles } from './app-files.ts'
import type { Door } from './door.ts'
import type { SocketDeps } from './socket.ts'

type Deps = Foundations & SocketDeps
type Row = Omit<Address, 'allowHttp'> & { isOn: number; allowHttp: number }

function cannotListen(error: unknown, { port, listen }: Address): SpinneyError {
  if (hasCode(error, 'EADDRINUSE'))
    return new SpinneyError(
      'port-taken',
      `Another program listens on port ${port}.`,
      'End it, or choose another port. At another address, devices have to be paired again.',
    )
  if (hasCode(error, 'EADDRNOTAVAIL'))
    return new SpinneyError(
      'cannot-listen',
      `${listen} is no address of this machine.`,
      'Name one that it has now.',
    )
  return new SpinneyError(
    'cannot-listen',
    `Port ${port} cannot be opened: ${messageOf(error)}`,
    'Choose another port.',
  )
}

export class Serving {
  readonly changed = new Signal<void>()
  private readonly deps: Deps
  private readonly changes = new KeyedQueue()
  private open: { door: Door; address: Address } | undefined
  private failure: Failure | null = null

  constructor(deps: Deps) {
    this.deps = deps
  }

  /** Null unless it is serving. */
  get url(): string | null {
    return this.open ? originsOf(this.open.address)[0].origin : null
  }

  status(): ServingStatus {
    return { url: this.url, address: this.stored()?.address ?? DEFAULT_ADDRESS, failure: this.failure }
  }

  /** Goes on as the last host did. */
  async resume(): Promise<void> {
    const stored = this.stored()
    if (stored?.isOn) await this.change(() => this.reopen(stored.address))
  }

  start(given: Partial<Address>): Promise<string> {
    return this.change(async () => {
      const stored = this.stored()
      const namesNothing = Object.values(given).every((value) => value === undefined)
      // Once stopped, plain HTTP beyond loopback has to be asked for again.
      const asItIs = namesNothing && stored && (stored.isOn || !stored.address.allowHttp)
      const {
        port = stored?.address.port,
        listen = DEFAULT_ADDRESS.listen,
        publicUrl = null,
        allowHttp = false,
      } = asItIs ? stored.address : given
      const wanted = checkedAddress({ port: port ?? DEFAULT_ADDRESS.port, listen, publicUrl, allowHttp })
      const before = this.open?.address
      if (JSON.stringify(wanted) === JSON.stringify(before)) return originsOf(wanted)[0].origin
      this.close()
      try {
        const address = await this.listen(wanted).catch((error: unknown) => {
          // Nobody has asked for that port, and no device knows it yet.
          if (port === undefined && hasCode(error, 'port-taken')) return this.listen({ ...wanted, port: 0 })
          throw error
        })
        this.save(address)
        return originsOf(address)[0].origin
      } catch (error) {
        this.close()
        if (before) await this.reopen(before)
        throw error
      }
    })
  }

  stop(): Promise<void> {
    return this.change(async () => {
      this.close()
      this.failure = null
      this.deps.devices.withdrawInvitations()
      this.deps.store.run('UPDATE serving SET isOn = 0')
    })
  }

  /** For a host that is ending. */
  close(): void {
    this.open?.door.close()
    this.open = undefined
  }

  private change<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.changes.run('', work).finally(() => {
      this.deps.events.changed('serving')
      this.changed.emit()
    })
  }

  private async listen(wanted: Address): Promise<Address> {
    if (!hasAppFiles())
      throw new SpinneyError(
        'cannot-serve',
        'This copy of Spinney has no window to serve.',
        'Serve from the machine that added this one; its projects are shown there too.',
      )
    // Loaded on first use, since it would slow every start.
    const { openDoor } = await import('./door.ts')
    const door = await openDoor({ ...this.deps, files: APP_FILES }, wanted).catch((error: unknown) => {
      throw cannotListen(error, wanted)
    })
    this.open = { door, address: { ...wanted, port: door.port } }
    this.failure = null
    return this.open.address
  }

  private async reopen(address: Address): Promise<void> {
    await this.listen(address).catch((error: unknown) => {
      this.failure = toFailure(error)
      this.deps.log('Serving', error)
    })
  }

  private stored(): { isOn: boolean; address: Address } | undefined {
    const row = this.deps.store.get<Row>('SELECT * FROM serving')
    if (!row) return undefined
    const { isOn, port, listen, publicUrl, allowHttp } = row
    return { isOn: isOn === 1, address: { port, listen, publicUrl, allowHttp: allowHttp === 1 } }
  }

  private save({ port, listen, publicUrl, allowHttp }: Address): void {
    const sql =
      'REPLACE INTO serving (rowid, isOn, port, listen, publicUrl, allowHttp) VALUES (1, 1, ?, ?, ?, ?)'
    this.deps.store.run(sql, port, listen, publicUrl, Number(allowHttp))
  }
}
