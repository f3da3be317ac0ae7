/** Questions that an emulator answers by typing: device attributes, status, cursor, version, modes, settings. */
const QUERY = /\x1b\[(?:[>=]?0?c|\??[56]n|>0?q|\??\d+\$p)|\x1bP\$q[^\x1b]*\x1b\\/g
const UNFINISHED = /\x1b(?:\[[0-?]*[ -/]*|[\]P][^\x07\x1b]*\x1b?)?$/
/** Longer than any query or title; a longer sequence passes in pieces. */
const MAX_HELD_CHARS = 512

/** Only the headless emulator may answer, or the program would get each answer twice. */
export function withoutQueries(output: string): string {
  return output.replace(QUERY, '')
}

/** Splits off an escape sequence that the next chunk will finish, so that no viewer joins in the middle of one. */
export function splitUnfinished(output: string): { whole: string; rest: string } {
  const rest = UNFINISHED.exec(output.slice(-MAX_HELD_CHARS))?.[0] ?? ''
  return { whole: output.slice(0, output.length - rest.length), rest }
}
