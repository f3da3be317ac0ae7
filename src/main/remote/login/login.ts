// One login does everything, from the install to the last call. So a passphrase or a token's touch is needed once,
// also where ssh cannot share a connection, as on Windows.
import { spawn } from 'node:child_process'
import { Duplex } from 'node:stream'
import { setTimeout as delay } from 'node:timers/promises'
import type { Call } from '../../../shared/contract.ts'
import { SpinneyError } from '../../../shared/errors.ts'
import type { RawCall } from '../../../shared/peer.ts'
import type { Arrival } from '../../../shared/remote.ts'
import { greet } from '../../../sockets/link.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { abortable, installShim, resolveArgv } from '../../platform/system/index.ts'
import { arrive } from './install.ts'
import type { SshQuestions } from './questions.ts'
import { loginFailure, sshCommand, type Target } from './ssh.ts'

/** Generous, since a jump host may sign in through a browser. */
const STUCK_MS = 60_000
const MAX_STDERR_CHARS = 20_000
/** For ssh's last words. A proxy that it started may keep its pipes open for good. */
const LAST_WORDS_MS = 2000

export type LoginDeps = Foundations & { questions: SshQuestions }

/** A link to another machine's host, for as long as one login lasts. */
export interface Line {
  arrival: Arrival
  call: Call
  rawCall: RawCall
  /** When the last byte came. */
  heardAt: number
  isDead: () => boolean
  close: () => void
  closed: Promise<void>
}

interface LoginOptions {
  signal: AbortSignal
  remembered: Map<string, string>
  onStep: (step: string) => void
  /** Leaves aside a connection that the user's config shares, which may be the one that froze. */
  unshared: boolean
}

export async function logIn(deps: LoginDeps, target: Target, options: LoginOptions): Promise<Line> {
  const { name } = target
  const env = await deps.loginEnvironment()
  const flags = ['-T', ...(options.unshared ? ['-o', 'ControlPath=none'] : [])]
  const [program, ...args] = resolveArgv(sshCommand(target, flags, 'sh'), env) ?? []
  if (!program)
    throw new SpinneyError('program-not-found', 'ssh is not on the PATH.', 'Install OpenSSH’s client.')
  options.signal.throwIfAborted()

  const over = new AbortController()
  const signal = AbortSignal.any([options.signal, over.signal])
  let waits = 0
  const stuck = setTimeout(() => {
    if (waits > 0) return void stuck.refresh()
    over.abort(
      new SpinneyError(
        'machine-unreachable',
        `${name} stopped answering during the login.`,
        'Check the connection.',
      ),
    )
  }, STUCK_MS)
  const onProgress = (): void => void stuck.refresh()
  const onWaiting = (isWaiting: boolean): void => {
    waits += isWaiting ? 1 : -1
    if (!signal.aborted) onProgress()
  }
  const login = deps.questions.admit(
    { machine: name, remembered: options.remembered, onWaiting, giveUp: (reason) => over.abort(reason) },
    signal,
  )
  const askpass =
    installShim(deps.home, 'spinney-askpass', 'askpass') + (process.platform === 'win32' ? '.cmd' : '')
  const ssh = spawn(program, args, {
    env: { ...env, SSH_ASKPASS: askpass, SSH_ASKPASS_REQUIRE: 'force', SPINNEY_LOGIN: login },
    windowsHide: true,
    // Away from any terminal, on which an older ssh would ask instead.
    detached: process.platform !== 'win32',
  })
  const ended = new Promise<void>((resolve) =>
    ssh.once('close', () => resolve()).once('error', () => resolve()),
  )
  let stderr = ''
  ssh.stderr.setEncoding('utf8').on('data', (chunk: string) => {
    stderr = (stderr + chunk).slice(-MAX_STDERR_CHARS)
  })
  ssh.stdin.on('error', () => {})
  const lastWords = (): Promise<void> =>
    Promise.race([ended, delay(LAST_WORDS_MS, undefined, { ref: false })])

  try {
    options.onStep('Logging in')
    const talk = {
      name,
      stdin: ssh.stdin,
      stdout: ssh.stdout,
      signal,
      onStep: options.onStep,
      onProgress,
      onWaiting,
    }
    const { arrival, hasSpoken } = await abortable(arrive(deps, talk), signal)
    if (!arrival) {
      await lastWords()
      throw loginFailure(target, { exitCode: ssh.exitCode, stderr, hasSpoken })
    }
    const stream = Duplex.from({ readable: ssh.stdout, writable: ssh.stdin })
    stream.on('close', () => ssh.kill()).on('end', () => stream.destroy())
    ssh.once('exit', () => void lastWords().then(() => stream.destroy()))
    const link = await abortable(greet(stream, 'host', { credential: arrival.credential }), signal)
    const line: Line = {
      arrival,
      call: link.call as Call,
      rawCall: link.call,
      heardAt: Date.now(),
      isDead: () => stream.destroyed,
      close: link.close,
      closed: link.closed,
    }
    stream.on('data', () => {
      line.heardAt = Date.now()
    })
    return line
  } catch (error) {
    ssh.kill()
    ssh.stdin.destroy()
    throw error
  } finally {
    clearTimeout(stuck)
    over.abort()
  }
}
