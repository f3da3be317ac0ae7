import { randomBytes } from 'node:crypto'

/** Short enough to type, and never read as an option. */
export function newId(): string {
  return randomBytes(5).toString('hex')
}
