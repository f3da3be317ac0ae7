// A helper starts each Git that writes, so that it outlives the host. On Linux it starts the others too: there a child
// of Electron's main process costs a copy of its page tables, about 7 ms, and inherits its descriptors.
import { spawn } from 'node:child_process'
import { SpinneyError } from '../../../shared/errors.ts'
import { createClient, type Message, type RawCall } from '../../../shared/peer.ts'
import { withOwnDescriptors } from '../../../sockets/own-descriptors.ts'
import { programPath } from '../system/index.ts'
import type { Launch } from './git-launcher.program.ts'
import type { Exit, GitCommand } from './launch.ts'

export type StartGit = (command: GitCommand, signal?: AbortSignal, marker?: string) => Promise<Exit | null>

/** Starting the helper costs as much as fifty forks, which the opening window cannot spare. */
const HELPER_AFTER_MS = 3000
/** A helper that only starts writes gives its memory back after this long without one. */
const IDLE_MS = 60_000

/** It only passes bytes on. */
const SMALL_HEAP = '--max-semi-space-size=1'

interface Helper {
  call: RawCall
  dismiss: () => void
}

function startHelper(onLost: () => void): Helper {
  const child = spawn(...withOwnDescriptors(process.execPath, [SMALL_HEAP, programPath('git-launcher')], 3), {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    detached: true,
    windowsHide: true,
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  })
  const client = createClient((message) => child.send(message))
  const lost = (): void => {
    onLost()
    client.close(new SpinneyError('git-failed', 'The process that starts Git ended.', 'Try again.'))
  }
  child
    .on('message', (message) => client.receive(message as Message))
    .on('error', lost)
    .on('exit', lost)
  return { call: client.call, dismiss: () => void (child.connected && child.disconnect()) }
}

function throughHelper({ staysWhenIdle }: { staysWhenIdle: boolean }): StartGit {
  let lastKey = 0
  let running = 0
  let helper: Helper | undefined
  let idleTimer: NodeJS.Timeout | undefined
  const start = (): Helper => {
    const started = startHelper(() => {
      if (helper === started) helper = undefined
    })
    return started
  }
  const dismiss = (): void => {
    helper?.dismiss()
    helper = undefined
  }
  return async (command, signal, marker) => {
    signal?.throwIfAborted()
    clearTimeout(idleTimer)
    helper ??= start()
    const { call } = helper
    const key = ++lastKey
    const cancel = (): void => void call('cancel', { key }).catch(() => {})
    signal?.addEventListener('abort', cancel)
    const launch: Launch = { key, command, cancellable: signal !== undefined, marker: marker ?? null }
    running++
    try {
      return (await call('run', launch)) as Exit | null
    } finally {
      signal?.removeEventListener('abort', cancel)
      running--
      if (running === 0 && !staysWhenIdle) idleTimer = setTimeout(dismiss, IDLE_MS).unref()
    }
  }
}

/** A `lasting` Git may change a checkout, run long or leave a daemon behind. */
export function createStarters(): Record<'brief' | 'lasting', StartGit> {
  const library = import('./launch.ts')
  const directly: StartGit = async (command, signal) => (await library).launchGit(command, signal)
  if (process.platform !== 'linux' || !process.versions.electron || process.env.ELECTRON_RUN_AS_NODE)
    return { brief: directly, lasting: throughHelper({ staysWhenIdle: false }) }
  const helped = throughHelper({ staysWhenIdle: true })
  const helpFrom = performance.now() + HELPER_AFTER_MS
  return {
    brief: (command, signal) => (performance.now() < helpFrom ? directly : helped)(command, signal),
    lasting: helped,
  }
}
