import { statSync } from 'node:fs'
import type { Foundations } from '../../platform/foundations.ts'
import { findExecutable, realPath, runProgram, type Environment } from '../../platform/system/index.ts'
import { UNKNOWN_RELEASE, type Release } from './adapters/release.ts'

const ANSWER_LIMIT_MS = 15_000
/** A version manager's shim, or a program that updates itself, stays the same file. */
const ASK_AGAIN_AFTER_MS = { known: 60 * 60_000, unknown: 60_000 }
const MAX_HELP_CHARS = 100_000

interface Row {
  stamp: string
  askedAt: number
  /** Empty if it would not say. */
  version: string
  help: string
}

function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false })
  // npm gives every file the same modification time, so the time of its change counts too.
  return [realPath(path), stats?.size, stats?.mtimeMs, stats?.ctimeMs].join()
}

/** Asks each installed program for its version and its help. Only the first question to a new file is waited for. */
export class Releases {
  private readonly deps: Foundations
  private readonly asking = new Map<string, Promise<Release>>()

  constructor(deps: Foundations) {
    this.deps = deps
  }

  async of(program: string, env: Environment, { afresh = false } = {}): Promise<Release> {
    const path = findExecutable(program, env)
    if (path === null) return UNKNOWN_RELEASE
    const stamp = stampOf(path)
    const known = this.deps.store.get<Row>('SELECT * FROM releases WHERE path = ?', path)
    if (afresh || known?.stamp !== stamp) return this.askOnce(path, stamp, env)
    const { askedAt, version, help } = known
    if (Date.now() - askedAt > ASK_AGAIN_AFTER_MS[version ? 'known' : 'unknown'])
      void this.askOnce(path, stamp, env)
    return { version: version || null, help }
  }

  private askOnce(path: string, stamp: string, env: Environment): Promise<Release> {
    const answer =
      this.asking.get(stamp) ?? this.ask(path, stamp, env).finally(() => this.asking.delete(stamp))
    this.asking.set(stamp, answer)
    return answer
  }

  /** Never rejects. */
  private async ask(path: string, stamp: string, env: Environment): Promise<Release> {
    const { home, background, store, events, log } = this.deps
    const answerTo = async (option: string): Promise<string | null> => {
      // Not in a checkout, whose config and plugins it might load.
      const options = { env, cwd: home, limitMs: ANSWER_LIMIT_MS, signal: background.signal }
      const { code, stdout, stderr } = await runProgram([path, option], options)
      if (code === null) return null
      return code === 0 ? `${stdout}\n${stderr}` : ''
    }
    let release = UNKNOWN_RELEASE
    try {
      // One after the other: at its first start a program may unpack itself.
      const said = await answerTo('--version')
      const help = said === null ? null : await answerTo('--help')
      release = {
        version: /\d+\.\d+\.\d+/.exec(said ?? '')?.[0] ?? null,
        help: help?.slice(0, MAX_HELP_CHARS) ?? '',
      }
      const row = [path, stamp, Date.now(), release.version ?? '', release.help]
      store.run('REPLACE INTO releases VALUES (?, ?, ?, ?, ?)', ...row)
      events.changed('agents')
    } catch (error) {
      if (!background.signal.aborted) log(`Asking ${path} for its version`, error)
    }
    return release
  }
}
