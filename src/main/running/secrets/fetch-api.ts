import { Readable, Writable } from 'node:stream'
import type { Output } from '../../../shared/contract.ts'
import type { ApiRequest } from '../../../shared/methods/secrets.ts'
import type { Broker, Use } from './broker.ts'
import { CappedText } from './capped-text.ts'
import { forward } from './forward.ts'

const TIME_LIMIT_MS = 120_000

/** The gateway's request as one call, for an agent whose sandbox blocks loopback. */
export async function fetchApi(
  broker: Broker,
  asker: Omit<Use, 'names' | 'purpose'>,
  { name, method, path, body, ...request }: ApiRequest,
): Promise<Output<'secrets.fetch'>> {
  const bytes = Buffer.from(body ?? '')
  const given = Object.entries(request.headers).map(
    ([header, value]) => [header.toLowerCase(), value] as const,
  )
  const headers = {
    ...(body !== undefined && { 'content-type': 'application/json' }),
    ...Object.fromEntries(given.filter(([header]) => !/^(content-length|transfer-encoding)$/.test(header))),
    ...(body !== undefined && { 'content-length': String(bytes.length) }),
  }
  const text = new CappedText()
  const head = { status: 0, headers: {} }
  const signal = AbortSignal.any([asker.signal, AbortSignal.timeout(TIME_LIMIT_MS)])
  await forward(
    broker,
    { ...asker, signal, names: [name] },
    { method, path, headers, body: Readable.from(body ? [bytes] : []) },
    (status, replied) => {
      head.status = status
      head.headers = Object.fromEntries(
        Object.entries(replied).map(([header, values]) => [header, values.join(', ')]),
      )
      return new Writable({
        write(chunk: Buffer, _encoding, done) {
          text.add(chunk)
          done()
        },
      })
    },
  )
  return { ...head, body: text.text, truncated: text.truncated }
}
