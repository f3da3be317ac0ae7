import { messageOf } from '../../../shared/errors.ts'
import { gitMessage, type Git } from './runner.ts'

const TIME_LIMIT_MS = 20_000
export const FETCH = [
  'fetch',
  '--quiet',
  '--no-tags',
  '--no-write-fetch-head',
  '--no-auto-gc',
  '--no-recurse-submodules',
]

/** The remotes that a base may come from. */
export function baseRemotes(remotes: string[], tracked: string | null | undefined): string[] {
  const usual = remotes.filter((remote) => [tracked, 'origin', 'upstream'].includes(remote))
  return usual.length > 0 ? usual : remotes.slice(0, 1)
}

export function unreachable(remote: string, why: string, base: string): string {
  return `Could not reach ${remote} (${why}). Going on from ${base} as it was last fetched.`
}

/** Callers that ask while a fetch is under way share it. */
export class Fetcher {
  private readonly git: Git
  private readonly running = new Map<string, Promise<string | null>>()

  constructor(git: Git) {
    this.git = git
  }

  /** Resolves with why it failed, or null: being offline is never an error. */
  fetch(commonDir: string, remote: string): Promise<string | null> {
    const key = `${commonDir}\0${remote}`
    const fetch =
      this.running.get(key) ??
      this.git.write(commonDir, () => this.run(commonDir, remote)).finally(() => this.running.delete(key))
    this.running.set(key, fetch)
    return fetch
  }

  private async run(commonDir: string, remote: string): Promise<string | null> {
    const signal = AbortSignal.timeout(TIME_LIMIT_MS)
    // A bare clone has no refspec of its own.
    const refspec = `+refs/heads/*:refs/remotes/${remote}/*`
    // Started in the checkout, where a remote given as a relative path makes sense.
    const cwd = commonDir.replace(/[\\/]\.git$/, '')
    try {
      const result = await this.git.run(cwd, [...FETCH, '--', remote, refspec], {
        signal,
        slow: true,
        expect: 'any',
      })
      return result.code === 0 ? null : (gitMessage(result).split('\n')[0] ?? '')
    } catch (error) {
      return signal.aborted ? `no answer in ${TIME_LIMIT_MS / 1000} seconds` : messageOf(error)
    }
  }
}
