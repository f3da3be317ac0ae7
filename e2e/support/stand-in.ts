import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Checkout } from '../../test/support/repository.ts'

/** Stands in for OpenCode at the host's door: the real programs need the namespace of `npm run test:agents`. */
export function installStandIn({ root }: { root: string }) {
  const script = readFileSync(join(import.meta.dirname, 'opencode.js'), 'utf8')
  new Checkout(root).write({ 'bin/opencode': `#!${process.execPath}\n${script}` }, 0o755)
}
