// Only the branches that are asked for are fetched, so a shallow or single-branch clone stays small.
import { messageOf } from '../../../shared/errors.ts'
import { KeyedQueue, SharedReads, Signal } from '../system/index.ts'
import type { GitOptions } from './processes.ts'
import { HEADS, listRefs } from './refs.ts'
import { gitMessage, type Git, type GitResult } from './runner.ts'

/** A fetch is ended only when it has gone this long without progress. */
const SILENCE_LIMIT_MS = 20_000
/** Git shows progress while it keeps a pack, and none while it unpacks a small one, however large its files. */
export const FETCH = [
  ...['-c', 'fetch.unpackLimit=1', 'fetch', '--progress'],
  ...['--no-tags', '--no-write-fetch-head', '--no-auto-gc', '--no-recurse-submodules'],
]
export const OVER_NETWORK: GitOptions = { slow: true, expect: 'any', silenceLimitMs: SILENCE_LIMIT_MS }
/** A fetch reads every worktree's HEAD, and so fails beside one that is being added. */
const MET_A_WRITE = /worktrees\/|cannot lock ref|bad object/

export interface Repository {
  commonDir: string
  /** Git starts there, where a remote given as a relative path makes sense. */
  path: string
}

export interface Heard {
  /** When a remote last answered. */
  at: number | null
  /** Why the last try failed. */
  failure: string | null
}

/** The remotes that a base may come from. */
export function baseRemotes(remotes: string[], tracked: string | null | undefined): string[] {
  const usual = remotes.filter((remote) => [tracked, 'origin', 'upstream'].includes(remote))
  return usual.length > 0 ? usual : remotes.slice(0, 1)
}

export function unreachable(remote: string, why: string, base: string): string {
  return `Could not reach ${remote} (${why}). Going on from ${base} as it was last fetched.`
}

/** What went wrong, without the progress before it or a password in an address. */
export function fetchFailure(result: GitResult): string {
  const said = result.stderr
    .split(/[\r\n]/)
    .filter((line) => !/^(remote: )?[\w ]+: +\d|^remote: Total|^From /.test(line))
  return gitMessage({ ...result, stderr: said.join('\n') }).replace(/\/\/[^/@\s]+@/g, '//')
}

export class Fetcher {
  /** Gives the Git folder of a repository whose remote was asked. */
  readonly asked = new Signal<string>()
  private readonly git: Git
  private readonly shared = new SharedReads<string | null>()
  private readonly fetches = new KeyedQueue()
  /** For each repository and remote. */
  private readonly answers = new Map<string, Map<string, Heard & { branches: string[] }>>()

  constructor(git: Git) {
    this.git = git
  }

  /** Resolves with why it failed, or null: being offline is never an error, nor is a branch that the remote lacks. */
  fetch(repository: Repository, remote: string, branches: string[]): Promise<string | null> {
    const { commonDir } = repository
    return this.shared.read(JSON.stringify([commonDir, remote, branches]), async () => {
      const outcome = await this.run(repository, remote, branches).catch(messageOf)
      const remotes = this.answers.get(commonDir) ?? new Map()
      const before = remotes.get(remote) ?? { at: null, branches: [] }
      const failure = typeof outcome === 'string' ? outcome : null
      remotes.set(
        remote,
        failure === null ? { at: Date.now(), branches: outcome, failure } : { ...before, failure },
      )
      this.answers.set(commonDir, remotes)
      this.asked.emit(commonDir)
      return failure
    })
  }

  /** The branches that its remotes had when they last answered, fetched or not. */
  remoteBranches(commonDir: string): string[] {
    return [...(this.answers.get(commonDir)?.values() ?? [])].flatMap(({ branches }) => branches)
  }

  /** Of the remote that was heard from longest ago. */
  heard(commonDir: string): Heard {
    const all = [...(this.answers.get(commonDir)?.values() ?? [])]
    const oldest = Math.min(...all.map(({ at }) => at ?? 0))
    return {
      at: all.length > 0 && oldest > 0 ? oldest : null,
      failure: all.find(({ failure }) => failure !== null)?.failure ?? null,
    }
  }

  /** Returns the remote's branches, or why it failed. */
  private async run(
    { commonDir, path }: Repository,
    remote: string,
    wanted: string[],
  ): Promise<string[] | string> {
    const { git } = this
    const firstLine = (result: GitResult): string => fetchFailure(result).split('\n')[0] || 'no reason given'
    // With a signal, a fetch does not outlive its host for long.
    const options = { ...OVER_NETWORK, signal: new AbortController().signal }
    const listing = await git.run(path, ['ls-remote', '--heads', '--', remote], options)
    if (listing.code !== 0) return firstLine(listing)
    const tips = new Map(
      [...listing.stdout.matchAll(/^(\w+)\trefs\/heads\/(.+)$/gm)].map(([, commit, name = '']) => [
        name,
        commit,
      ]),
    )
    return this.fetches.run(commonDir, async () => {
      const tracking = (branch: string): string => `refs/remotes/${remote}/${branch}`
      const known = await listRefs(git, commonDir, wanted.map(tracking))
      const refspecs = wanted
        .filter((branch) => tips.has(branch))
        .filter(
          (branch) =>
            !known.some(({ name, commit }) => name === tracking(branch) && commit === tips.get(branch)),
        )
        .map((branch) => `+${HEADS}${branch}:${tracking(branch)}`)
      if (refspecs.length === 0) return [...tips.keys()]
      const fetch = (): Promise<GitResult> => git.run(path, [...FETCH, '--', remote, ...refspecs], options)
      let result = await fetch()
      if (result.code !== 0 && MET_A_WRITE.test(result.stderr)) result = await git.write(commonDir, fetch)
      return result.code === 0 ? [...tips.keys()] : firstLine(result)
    })
  }
}
