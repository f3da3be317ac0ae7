import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Log } from '../../../sockets/log.ts'
import { leaveNews } from '../system/index.ts'
import type { BadRecord } from './store.ts'

/** Keeps a copy of a record that cannot be read, since its row may be written over, and tells the user once. */
export function setAside(home: string, log: Log, { what, text, fault }: BadRecord): void {
  const name = createHash('sha256').update(what).update(text).digest('hex').slice(0, 12)
  const file = join(home, 'set-aside', `${name}.json`)
  if (existsSync(file)) return
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
    writeFileSync(file, JSON.stringify({ what, fault, record: text }, null, 2), { mode: 0o600 })
    leaveNews(
      home,
      `The stored record of ${what} could not be read, and was set aside as ${file}. It is left out, and the rest has opened.`,
    )
  } catch (error) {
    log('Setting a record aside', error)
  }
}
