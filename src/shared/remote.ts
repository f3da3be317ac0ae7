// What both ends of a link to another machine agree on.

/** Each end speaks this often, so that silence means a dead link. */
export const BEAT_MS = 2000
/** It is noticed at the next beat, so within nine seconds. */
export const SILENCE_LIMIT_MS = 6500
/** The far end waits longer: giving up there gains nothing but tidiness. */
export const FAR_SILENCE_LIMIT_MS = 20_000
/** What was asked during a shorter break is done after it. Later, a key or a click could mean something else. */
export const SHORT_BREAK_MS = 30_000
/** A tunnel's sender stops with this much unacknowledged, so that a download never buries typed keys. */
export const TUNNEL_WINDOW_BYTES = 256 * 1024

/** Begins each line that is Spinney's own, since a shell's start-up files may print others. */
export const LINE_MARK = '@spinney '

/** What a command that runs there prints comes after this. */
export const OUTPUT_MARK = `${LINE_MARK}output:`

/** What the far end says once its host listens. The host's protocol follows. */
export interface Arrival {
  credential: string
  /** The same for every name under which this account on this machine is added. */
  identity: string
  home: string
  system: string
}

/** Of a build's own files, so that the newer of two can be told. */
export const BUILT_AT_FILE = 'built-at.txt'

export function isLoopbackName(hostname: string): boolean {
  return /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/i.test(hostname)
}
