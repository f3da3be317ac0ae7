import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { ensurePrograms } from '../../../../scripts/system-packages.js'
import { isPortFree } from '../../checkouts/ports/probe.ts'
import { endTree } from './process-tree.ts'

// Any dying server is in this state for a moment. This one stays in it.
const FIRST_THREAD_ENDS = `
import ctypes, socket, threading, time
server = socket.create_server(('127.0.0.1', 0))
threading.Thread(target=time.sleep, args=[600]).start()
print(server.getsockname()[1], flush=True)
ctypes.CDLL(None).pthread_exit(None)`

test.runIf(process.platform === 'linux')(
  'a process has not ended until its last thread has let go of its port',
  async () => {
    ensurePrograms({ python3: 'python3' })
    const child = spawn('python3', ['-c', FIRST_THREAD_ENDS])
    onTestFinished(() => void child.kill('SIGKILL'))
    const port = Number(String(await once(child.stdout, 'data')))
    await expect.poll(() => readFileSync(`/proc/${child.pid}/stat`, 'utf8')).toContain(') Z ')
    await endTree([child.pid!])
    expect(await isPortFree(port)).toBe(true)
  },
)
