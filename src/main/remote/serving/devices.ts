// The browsers that may call this host. Only hashes of their credentials, and of pairing codes, are kept. Both are
// long and random, so a fast hash is enough.
import { hash, randomBytes } from 'node:crypto'
import { SpinneyError } from '../../../shared/errors.ts'
import type { Device } from '../../../shared/methods/serving.ts'
import { PAIRING_MINUTES } from '../../../shared/serving.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { draftsOfDevice, forgetViewsOfDevice, keepAsFiles } from '../../platform/settings/index.ts'
import { newId, Signal } from '../../platform/system/index.ts'
import { AFTER_PAIRING } from './limits.ts'

type Deps = Pick<Foundations, 'store' | 'events' | 'home' | 'log' | 'background'>

interface Invitation {
  id: string
  expiresAt: number
}

const newSecret = (bytes: number): string => randomBytes(bytes).toString('base64url')
const hashOf = (secret: string): string => hash('sha256', secret)

export class Devices {
  readonly revoked = new Signal<string>()
  private readonly deps: Deps
  /** By the hash of their codes. */
  private readonly invitations = new Map<string, Invitation>()
  private readonly connections = new Set<{ deviceId: string; cut: () => void }>()

  constructor(deps: Deps) {
    this.deps = deps
  }

  list(): Device[] {
    return this.deps.store
      .all<Omit<Device, 'connected'>>(
        'SELECT id, name, origin, pairedAt, lastSeen FROM devices ORDER BY rowid',
      )
      .map((device) => {
        const connected = this.connectionsOf(device.id) > 0
        return { ...device, connected, lastSeen: connected ? Date.now() : device.lastSeen }
      })
  }

  invite(): Invitation & { code: string } {
    const code = newSecret(16)
    const invitation = { id: newId(), expiresAt: Date.now() + PAIRING_MINUTES * 60_000 }
    this.invitations.set(hashOf(code), invitation)
    this.deps.events.changed('devices')
    return { ...invitation, code }
  }

  openInvitations(): Map<string, Invitation> {
    for (const [key, { expiresAt }] of this.invitations)
      if (expiresAt <= Date.now()) this.invitations.delete(key)
    return this.invitations
  }

  withdrawInvitations(): void {
    this.invitations.clear()
    this.deps.events.changed('devices')
  }

  /** Uses the code up, and returns the device's credential. A browser that is paired already keeps the one it `holds`. */
  pair(code: string, { name, origin }: Pick<Device, 'name' | 'origin'>, holds: string): string {
    if (!this.openInvitations().has(hashOf(code)))
      throw new SpinneyError(
        'link-used',
        'This pairing link was used already, or has expired.',
        `Each works once, for ${PAIRING_MINUTES} minutes.`,
      )
    const credential = this.holderOf(holds, [origin]) ? holds : this.add(name, origin)
    this.invitations.delete(hashOf(code))
    this.deps.events.changed('devices')
    return credential
  }

  /**
   * The id of the device with this credential. That of an origin which is no longer served is refused: whatever
   * listens there now can read it from the browser.
   */
  holderOf(credential: string, servedOrigins: string[]): string | undefined {
    const sql = 'SELECT id, origin FROM devices WHERE credentialHash = ?'
    const device = this.deps.store.get<Pick<Device, 'id' | 'origin'>>(sql, hashOf(credential))
    return device && servedOrigins.includes(device.origin) ? device.id : undefined
  }

  connectionsOf(id: string): number {
    return [...this.connections].filter(({ deviceId }) => deviceId === id).length
  }

  /** Returns how to say that the connection has ended. */
  connect(deviceId: string, cut: () => void): () => void {
    const connection = { deviceId, cut }
    this.connections.add(connection)
    this.noteSeen(deviceId)
    return () => {
      this.connections.delete(connection)
      this.noteSeen(deviceId)
    }
  }

  rename(id: string, name: string): void {
    this.deps.store.run('UPDATE devices SET name = ? WHERE id = ?', name, this.get(id).id)
    this.deps.events.changed('devices')
  }

  revoke(id: string): Device & { keptIn: string | null } {
    const { store, events } = this.deps
    const device = this.get(id)
    store.run('DELETE FROM devices WHERE id = ?', id)
    for (const { deviceId, cut } of this.connections) if (deviceId === id) cut()
    // It may have made one, to come back by.
    this.withdrawInvitations()
    this.revoked.emit(id)
    events.changed('notifications')
    return { ...device, connected: false, keptIn: this.putViewsAway(id) }
  }

  private get(id: string): Device {
    const device = this.list().find((each) => each.id === id)
    if (device) return device
    throw new SpinneyError(
      'device-not-found',
      `No paired device has the id ${id}.`,
      'See `spinney device list`.',
    )
  }

  private add(name: string, origin: string): string {
    const { store, events } = this.deps
    if (this.list().length >= AFTER_PAIRING.devices)
      throw new SpinneyError(
        'too-many-devices',
        `${AFTER_PAIRING.devices} devices are paired already.`,
        'Revoke one first.',
      )
    const credential = newSecret(32)
    store.run(
      'INSERT INTO devices VALUES (?, ?, ?, ?, ?, ?)',
      newId(),
      name,
      hashOf(credential),
      origin,
      Date.now(),
      Date.now(),
    )
    events.notice(`${name} was paired`, 'If that was not you, revoke it in Settings › Browser and phone.', {
      fleeting: true,
    })
    return credential
  }

  /** Nobody could open its unsaved edits any more, so they become files. */
  private putViewsAway(id: string): string | null {
    const { store, home, events } = this.deps
    const drafts = draftsOfDevice(store, id)
    const folder =
      drafts.length > 0 ? keepAsFiles(home, `device-${id}`, drafts, ({ worktreeId }) => worktreeId) : null
    forgetViewsOfDevice(store, id)
    if (folder) events.changed('contents')
    return folder
  }

  /** A database that is full or locked must not keep a device out. */
  private noteSeen(id: string): void {
    const { store, events, background, log } = this.deps
    if (background.signal.aborted) return
    try {
      store.run('UPDATE devices SET lastSeen = ? WHERE id = ?', Date.now(), id)
    } catch (error) {
      log('Noting a device', error)
    }
    events.changed('devices')
  }
}
