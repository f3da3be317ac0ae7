import { Duplex } from 'node:stream'
import { TUNNEL_WINDOW_BYTES } from '../../../shared/remote.ts'
import { newId } from '../../platform/system/index.ts'
import type { Line } from '../login/index.ts'

const CHUNK_BYTES = 1024 * 1024

/** A connection to a port on another machine's loopback. It emits `connect`, and ends with the line. */
export function dial(line: Line | null, hostname: string, port: number): Duplex {
  const id = newId()
  const closing = new AbortController()
  let unacknowledged = 0
  let hasEnded = false
  async function send(bytes: Buffer): Promise<void> {
    for (let sent = 0; sent < bytes.length; sent += CHUNK_BYTES)
      await line?.call('link.send', { id, data: bytes.subarray(sent, sent + CHUNK_BYTES).toString('base64') })
  }
  const stream = new Duplex({
    highWaterMark: TUNNEL_WINDOW_BYTES,
    read() {
      if (unacknowledged < TUNNEL_WINDOW_BYTES / 4) return
      line?.call('link.acknowledge', { id, bytes: unacknowledged }).catch(() => {})
      unacknowledged = 0
    },
    writev: (chunks, done) =>
      void send(Buffer.concat(chunks.map(({ chunk }) => chunk as Buffer))).then(() => done(), done),
    final: (done) => void line?.call('link.send', { id, data: null }).then(() => done(), done),
    destroy(error, done) {
      closing.abort()
      done(error)
    },
  })
  if (!line) return stream.destroy(new Error('The machine is out of reach'))

  const onItem = (data: string | null): void => {
    if (data === '') return void stream.emit('connect')
    const bytes = data === null ? null : Buffer.from(data, 'base64')
    unacknowledged += bytes?.length ?? 0
    hasEnded ||= bytes === null
    stream.push(bytes)
  }
  // What has come whole is still read, though the other side has closed meanwhile.
  line
    .call('link.dial', { id, hostname, port }, { signal: closing.signal, onItem })
    .catch((error: Error) => hasEnded || stream.destroy(error))
  return stream
}

/** Joins two connections, until either breaks or both have ended. */
export function splice(near: Duplex, far: Duplex): void {
  near.pipe(far).pipe(near)
  near.on('error', () => {}).on('close', () => far.destroy())
  far.on('error', () => near.destroy())
}
