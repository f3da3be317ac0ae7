// A data folder with this file is on a machine that the user reaches over SSH.
import { randomBytes } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const fileIn = (home: string): string => join(home, 'remote-identity')

export function isRemoteHome(home: string): boolean {
  return existsSync(fileIn(home))
}

/** It is made on first use. */
export function remoteIdentity(home: string): string {
  const known = isRemoteHome(home) && readFileSync(fileIn(home), 'utf8')
  if (known) return known
  const identity = randomBytes(16).toString('hex')
  writeFileSync(fileIn(home), identity)
  return identity
}
