import type { Failure } from './failure.ts'

/** An expected failure: what happened, and what to do next. Scripts match on `code`, so codes never change. */
export class SpinneyError extends Error implements Failure {
  readonly code: string
  readonly hint: string

  constructor(code: string, message: string, hint: string) {
    super(message)
    this.code = code
    this.hint = hint
  }
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && 'code' in error && codes.includes(String(error.code))
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

export function cancelled(): SpinneyError {
  return new SpinneyError('cancelled', 'Cancelled.', 'Start it again when you are ready.')
}

export function toFailure(error: unknown): Failure {
  if (error instanceof SpinneyError) return { code: error.code, message: error.message, hint: error.hint }
  if (error instanceof Error && error.name === 'AbortError') return toFailure(cancelled())
  if (hasCode(error, 'ENOSPC', 'EDQUOT') || /disk is full/.test(messageOf(error))) {
    return { code: 'disk-full', message: 'The disk is full.', hint: 'Free some space, then try again.' }
  }
  if (hasCode(error, 'EACCES', 'EPERM', 'EROFS')) {
    return {
      code: 'no-permission',
      message: messageOf(error),
      hint: 'Check who may write there, then try again.',
    }
  }
  return {
    code: 'internal',
    message: messageOf(error),
    hint: 'Try again. If it repeats, run `spinney doctor`.',
  }
}

export function fromFailure({ code, message, hint }: Failure): SpinneyError {
  return new SpinneyError(code, message, hint)
}
