/// <reference types="vite/types/importMeta.d.ts" />
// This side of the talk with `arrive.sh`, up to the moment when the host there listens.
import { createInterface } from 'node:readline'
import type { Readable, Writable } from 'node:stream'
import { fromFailure } from '../../../shared/errors.ts'
import type { Failure } from '../../../shared/failure.ts'
import { LINE_MARK, type Arrival } from '../../../shared/remote.ts'
import { formatBytes, plainText } from '../../../shared/text.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { OLDEST_GIT } from '../../platform/git/index.ts'
import { buildId, bundleTarball } from './bundle.ts'
import { nodeTarball } from './node-package.ts'
import { NODE_FOLDER, systemFitFor, type Facts } from './systems.ts'

const [script = ''] = Object.values(
  import.meta.glob<string>('./arrive.sh', { query: '?raw', import: 'default', eager: true }),
)

const CHUNK_BYTES = 64 * 1024
const PERCENT_STEP = 10

interface Talk {
  name: string
  stdin: Writable
  stdout: Readable
  signal: AbortSignal
  onStep: (step: string) => void
  /** Something has moved, so the login is not stuck. */
  onProgress: () => void
  /** This machine is busy, however long that takes. */
  onWaiting: (isWaiting: boolean) => void
}

async function upload(
  { stdin, signal, onStep, onProgress }: Talk,
  what: string,
  bytes: Uint8Array,
): Promise<void> {
  const isLarge = bytes.length > 100 * CHUNK_BYTES
  for (let sent = 0; sent < bytes.length && stdin.writable && !signal.aborted; sent += CHUNK_BYTES) {
    const percent = Math.floor(((sent / bytes.length) * 100) / PERCENT_STEP) * PERCENT_STEP
    onStep(`Sending ${what} (${formatBytes(bytes.length)})${isLarge ? `: ${percent}%` : ''}`)
    await new Promise((resolve) => stdin.write(bytes.subarray(sent, sent + CHUNK_BYTES), resolve))
    onProgress()
  }
}

async function gather(deps: Foundations, talk: Talk, facts: Facts): Promise<Record<string, Uint8Array>> {
  talk.onStep('Checking the system')
  const system = systemFitFor(talk.name, facts)
  const build = await bundleTarball(system.prebuild)
  if (facts.node) return { build }
  talk.onStep('Fetching Node from npm')
  talk.onWaiting(true)
  return {
    build,
    node: await nodeTarball(deps, system.node, talk.signal).finally(() => talk.onWaiting(false)),
  }
}

/** With no arrival, ssh has ended, and `hasSpoken` says whether the script ran at all. */
export async function arrive(
  deps: Foundations,
  talk: Talk,
): Promise<{ arrival?: Arrival; hasSpoken: boolean }> {
  const { name, stdin, stdout } = talk
  const settings = `BUILD=${await buildId()} NODE_FOLDER=${NODE_FOLDER} GIT_MAJOR=${OLDEST_GIT.major} GIT_MINOR=${OLDEST_GIT.minor}`
  stdin.write(`${settings}\n${script.replaceAll('\r', '')}`)
  const facts: Facts = {}
  let tarballs: Record<string, Uint8Array> = {}
  let hasSpoken = false
  if (!stdout.readable) return { hasSpoken }
  for await (const line of createInterface({ input: stdout, signal: talk.signal })) {
    if (!line.startsWith(LINE_MARK)) continue
    hasSpoken = true
    talk.onProgress()
    const [word, ...words] = plainText(line.slice(LINE_MARK.length)).split(' ')
    const rest = words.join(' ')
    if (word === 'ready') return { arrival: JSON.parse(rest) as Arrival, hasSpoken }
    if (word === 'failure') {
      const failure = JSON.parse(rest) as Failure
      throw fromFailure({ ...failure, message: `Spinney did not start on ${name}: ${failure.message}` })
    }
    if (word === 'fact') facts[words[0] as keyof Facts] = words.slice(1).join(' ')
    if (word === 'lacking') {
      tarballs = await gather(deps, talk, facts)
      stdin.write(`${tarballs.node?.length ?? 0} ${tarballs.build?.length}\n`)
    }
    if (word === 'send')
      await upload(talk, rest === 'node' ? 'Node' : 'Spinney', tarballs[rest] ?? new Uint8Array())
    if (word === 'installed') talk.onStep('Starting Spinney')
  }
  return { hasSpoken }
}
