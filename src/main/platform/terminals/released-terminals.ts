// What format version 1 left running is taken over, and so is brought to today's shape here.
import type { Terminal } from '../../../shared/methods/terminals.ts'

/** The calls of a terminal host of protocol version 1, which does not name them itself. */
export const FIRST_CAPABILITIES = [
  'watch',
  'start',
  'attach',
  'acknowledge',
  'write',
  'resize',
  'text',
  'glance',
  'close',
]

/** Version 1 kept an app's port in its terminal's id, and knew checks by their name. */
export function withFields(terminal: Terminal): Terminal {
  const { kind, id, name, port, runs } = terminal
  if (kind === 'app' && port === undefined) return { ...terminal, port: Number(id.split('-')[1]) }
  if (kind === 'setup' && runs === undefined && name === 'Checks') return { ...terminal, runs: 'checks' }
  return terminal
}
