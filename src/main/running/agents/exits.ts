import { constants } from 'node:os'

/** A terminal reports a signal as a shell does, by adding this to its number. */
const SIGNALLED = 128

export interface Exit {
  /** Null if its terminal is gone too. */
  code: number | null
  /** Spinney ended it. */
  onPurpose: boolean
}

function signalOf(code: number): string | undefined {
  return Object.entries(constants.signals).find(([, number]) => number === code - SIGNALLED)?.[0]
}

/** It had no say in its end, so it has no exit code of its own. */
export function wasKilled({ code }: Exit): boolean {
  return code === null || signalOf(code) !== undefined
}

export function describeDeath({ code }: Exit): string {
  if (code === null) return 'Its terminal ended in the middle of a turn, as when the machine restarts.'
  const signal = signalOf(code)
  return `Its program ${signal ? `was ended by ${signal}` : `exited with code ${code}`} in the middle of a turn.`
}

/** `shown` is what its terminal has, which is where a program says what it objects to. */
export function describeFailedStart({ code }: Exit, shown: string): string {
  const words = shown.trim().replace(/^/gm, '    ').trimEnd()
  return `Its program exited with code ${code} before it took up its task.\n\n${words}`
}

export function describeLostTask(task: string): string {
  const why = task.startsWith('/') ? ' It may have taken the leading / for a command of its own.' : ''
  return `It did not take up its task.${why} Look at its terminal.`
}
