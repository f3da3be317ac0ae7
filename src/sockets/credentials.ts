// Each socket has a credential in a file that only the user can read. It is read afresh for each connection, so
// losing the file strands no running agent: whoever comes first makes another.
import { randomBytes, timingSafeEqual } from 'node:crypto'
import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Service } from './protocols.ts'

export function credentialOf(home: string, service: Service): string {
  const file = join(home, 'run', `${service}.credential`)
  if (!statSync(file, { throwIfNoEntry: false })?.size) {
    const draft = `${file}.${process.pid}`
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
    writeFileSync(draft, randomBytes(32).toString('hex'), { mode: 0o600 })
    renameSync(draft, file)
  }
  return readFileSync(file, 'utf8')
}

export function isCredential(home: string, service: Service, offered: unknown): boolean {
  if (typeof offered !== 'string' || offered === '') return false
  const [expected, given] = [Buffer.from(credentialOf(home, service)), Buffer.from(offered)]
  return expected.length === given.length && timingSafeEqual(expected, given)
}
