import { mkdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'

/** Where large downloads are kept between checkouts. @returns {string} */
export function cacheFolder() {
  const folder = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'spinney')
  mkdirSync(folder, { recursive: true })
  return folder
}
