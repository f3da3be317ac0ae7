// On Linux, starting a process copies the parent's page tables. From Electron's main process that takes
// about 7 ms in which the window gets no input, so there a small helper starts Git instead.
import { spawn } from 'node:child_process'
import { SpinneyError } from '../../shared/errors.ts'
import { createClient, type Message, type RawCall } from '../../shared/peer.ts'
import { withOwnDescriptors } from '../../sockets/own-descriptors.ts'
import { programPath } from '../system/programs.ts'
import type { Exit, Launch } from './launch.ts'

export type Launcher = (launch: Launch, signal?: AbortSignal) => Promise<Exit | null>

function throughHelper(): Launcher {
  let lastKey = 0
  let helper: RawCall | undefined
  const start = (): RawCall => {
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' }
    const child = spawn(...withOwnDescriptors(process.execPath, [programPath('git-launcher')], 3), {
      env,
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    })
    const client = createClient((message) => child.send(message))
    const lost = (): void => {
      if (helper === client.call) helper = undefined
      client.close(new SpinneyError('git-failed', 'The process that starts Git ended.', 'Try again.'))
    }
    child
      .on('message', (message) => client.receive(message as Message))
      .on('error', lost)
      .on('exit', lost)
    return client.call
  }
  // At once, so that it starts while the window does.
  helper = start()
  return async (launch, signal) => {
    signal?.throwIfAborted()
    const call = (helper ??= start())
    const key = ++lastKey
    const cancel = (): void => void call('cancel', { key }).catch(() => {})
    signal?.addEventListener('abort', cancel)
    return (await call('run', { key, launch }).finally(() =>
      signal?.removeEventListener('abort', cancel),
    )) as Exit | null
  }
}

export function createLauncher(): Launcher {
  if (process.platform === 'linux' && Reflect.get(process, 'type') === 'browser') return throughHelper()
  const library = import('./launch.ts')
  return async (launch, signal) => (await library).launchGit(launch, signal)
}
