// A detached host has no standard error, so it leaves the reason it could not start for the client that started it.
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Failure } from '../shared/failure.ts'

const fileIn = (home: string): string => join(home, 'start-failure.json')

export function writeStartFailure(home: string, failure: Failure): void {
  writeFileSync(fileIn(home), JSON.stringify(failure))
}

export function takeStartFailure(home: string): Failure {
  try {
    const failure: Failure = JSON.parse(readFileSync(fileIn(home), 'utf8'))
    rmSync(fileIn(home), { force: true })
    return failure
  } catch {
    return {
      code: 'host-failed',
      message: 'Spinney’s host did not start.',
      hint: `See host.log in ${home}, and check that the disk has room.`,
    }
  }
}
