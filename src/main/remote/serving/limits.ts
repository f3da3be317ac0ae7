import { MAX_MESSAGE_CHARS } from '../../../shared/limits.ts'

/** For anyone who reaches the port. The rates count for each address, and all behind one proxy share an address. */
export const BEFORE_PAIRING = {
  connections: 256,
  /** The cookies of every app on the same host name come along. */
  headerBytes: 32 * 1024,
  headerMs: 10_000,
  requestsPerMinute: 1200,
  wrongCodesPerMinute: 10,
}

export const AFTER_PAIRING = {
  devices: 50,
  socketsOfDevice: 20,
  messageBytes: MAX_MESSAGE_CHARS,
  /** Past this a socket is not read for the rest of the second. Nothing is dropped. */
  messagesPerSecond: 2000,
  callsAtOnce: 5000,
  /** A browser that is further behind is cut off, and catches up when it connects again. */
  unsentBytes: 2 * MAX_MESSAGE_CHARS,
}
