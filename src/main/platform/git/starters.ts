// On Linux, a child of Electron's main process costs a copy of its page tables, about 7 ms, and inherits its
// descriptors. So there a small helper starts Git instead.
import { spawn } from 'node:child_process'
import { SpinneyError } from '../../../shared/errors.ts'
import { createClient, type Message, type RawCall } from '../../../shared/peer.ts'
import { withOwnDescriptors } from '../../../sockets/own-descriptors.ts'
import { programPath } from '../system/index.ts'
import type { Exit, GitCommand } from './launch.ts'

export type StartGit = (launch: GitCommand, signal?: AbortSignal) => Promise<Exit | null>

/** Starting the helper costs as much as fifty forks, which the opening window cannot spare. */
const HELPER_AFTER_MS = 3000

function throughHelper(): StartGit {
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
  return async (launch, signal) => {
    signal?.throwIfAborted()
    helper ??= start()
    const call = helper
    const key = ++lastKey
    const cancel = (): void => void call('cancel', { key }).catch(() => {})
    signal?.addEventListener('abort', cancel)
    return (await call('run', { key, launch }).finally(() =>
      signal?.removeEventListener('abort', cancel),
    )) as Exit | null
  }
}

/** A `lasting` Git may run long or leave a daemon behind, so it must never hold Electron's descriptors. */
export function createStarters(): Record<'brief' | 'lasting', StartGit> {
  const library = import('./launch.ts')
  const directly: StartGit = async (launch, signal) => (await library).launchGit(launch, signal)
  if (process.platform !== 'linux' || !process.versions.electron || process.env.ELECTRON_RUN_AS_NODE)
    return { brief: directly, lasting: directly }
  const helped = throughHelper()
  const helpFrom = performance.now() + HELPER_AFTER_MS
  return {
    brief: (launch, signal) => (performance.now() < helpFrom ? directly : helped)(launch, signal),
    lasting: helped,
  }
}
