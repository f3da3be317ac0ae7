// The one way to a value: logged first, held to a grant, and cut off when that grant ends.
import { SpinneyError, toFailure } from '../../../shared/errors.ts'
import type { Grant } from '../../../shared/methods/secrets.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { refuseUntrustedFork } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import type { Network } from '../../platform/system/index.ts'
import type { Grants } from './grants.ts'
import { Mask, type Values } from './masking/masker.ts'
import type { UseLog } from './use-log.ts'
import type { StoredSecret, Vault } from './vault.ts'

export interface Use {
  worktree: Worktree
  /** For the log. */
  who: string
  agentId?: string
  names: string[]
  purpose: string
  signal: AbortSignal
  processTag?: string
}

export interface Keys {
  secrets: StoredSecret[]
  grants: Grant[]
  values: Values
  mask: Mask
  /** Also aborts when a grant ends. */
  signal: AbortSignal
}

type Deps = Pick<Foundations, 'background' | 'network'> & {
  vault: Vault
  grants: Grants
  useLog: UseLog
}

export function declined(): SpinneyError {
  return new SpinneyError('declined', 'The user said no.', 'Do not try again unless they ask you to.')
}

export function logEntryOf({ who, worktree, names, processTag }: Use): {
  who: string
  worktree: string
  names: string
  processTag?: string
} {
  return { who, processTag, worktree: worktree.branch ?? worktree.title, names: names.join(', ') }
}

export class Broker {
  /** How a request with a key leaves this machine. */
  readonly network: Network
  private readonly deps: Deps

  constructor(deps: Deps) {
    this.network = deps.network
    this.deps = deps
  }

  /** `outcomeOf` words the result for the log. */
  async use<Result>(
    use: Use,
    work: (keys: Keys) => Promise<Result>,
    outcomeOf: (result: Result) => string,
  ): Promise<Result> {
    const { vault, grants, useLog, background } = this.deps
    const { worktree } = use
    const ended = new AbortController()
    const signal = AbortSignal.any([use.signal, ended.signal, background.signal])
    const values: Values = {}
    let mask = new Mask(values)
    let entry: number | undefined
    let stopWatching = (): void => {}
    try {
      const secrets = [...new Set(use.names)].map((name) => vault.find(worktree.projectId, name))
      for (const secret of secrets) values[secret.name] = await vault.valueOf(secret)
      mask = new Mask(values)
      refuseUntrustedFork(worktree)
      const held = secrets.map((secret) => grants.require(secret, worktree))
      stopWatching = grants.ended.on(() => {
        const lost = secrets.find(({ id }) => !grants.live(id, worktree.id))
        if (lost)
          ended.abort(
            new SpinneyError(
              'grant-ended',
              `The grant of ${lost.name} ended meanwhile.`,
              'Ask the user for a new one.',
            ),
          )
      })
      entry = useLog.add({ ...logEntryOf(use), purpose: mask.text(use.purpose) })
      const result = await work({ secrets, grants: held, values, mask, signal })
      useLog.finish(entry, outcomeOf(result))
      return result
    } catch (error) {
      const { code, message, hint } = toFailure(signal.aborted ? signal.reason : error)
      const failure = new SpinneyError(code, mask.text(message), hint)
      if (entry === undefined)
        useLog.add({
          ...logEntryOf(use),
          purpose: mask.text(use.purpose),
          outcome: `Refused: ${failure.message}`,
        })
      else useLog.finish(entry, `${signal.aborted ? 'Ended' : 'Refused'}: ${failure.message}`)
      throw failure
    } finally {
      stopWatching()
    }
  }
}
