import { spawn } from 'node:child_process'
import { once } from 'node:events'

/** A display for one worker, so that no two windows share the focus or the clipboard. */
export async function startDisplay() {
  if (process.platform !== 'linux') return { env: {}, stop() {} }
  const server = spawn(
    'Xvfb',
    ['-displayfd', '1', '-screen', '0', '1600x1000x24', '-nolisten', 'tcp', '-noreset'],
    { stdio: ['ignore', 'pipe', 'ignore'] },
  )
  const [number] = await once(server.stdout, 'data')
  return { env: { DISPLAY: `:${String(number).trim()}` }, stop: () => void server.kill() }
}
