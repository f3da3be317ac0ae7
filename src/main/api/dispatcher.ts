import { contract, type Contract, type MethodName } from '../../shared/contract.ts'
import { SpinneyError } from '../../shared/errors.ts'
import { examine } from '../../shared/faults.ts'
import type { CallContext, Caller, Handlers, Method } from '../../shared/method.ts'
import type { RawCall } from '../../shared/peer.ts'
import type { Log } from '../../sockets/log.ts'
import { withoutHurry } from '../platform/system/index.ts'
import { withinScope, type AuthorityDeps } from './authority.ts'
import { invalidInput } from './invalid-input.ts'

/** Gives a caller its way into the host. */
export type Dispatcher = (caller: Caller) => RawCall

type Deps = AuthorityDeps & { log: Log }

function parse(method: Method, input: unknown, { kind }: Caller): Record<string, unknown> {
  const parsed = examine(method.input, input)
  if (parsed.faults) throw invalidInput(parsed.faults, kind)
  return parsed.value as Record<string, unknown>
}

export function createDispatcher(handlers: Handlers<Contract>, deps: Deps): Dispatcher {
  return (caller) =>
    async (name, rawInput, { signal = new AbortController().signal, onItem = () => {} } = {}) => {
      if (!Object.hasOwn(contract, name)) {
        throw new SpinneyError(
          'unknown-method',
          `The running host has no method ${name}.`,
          'It may be an older one: run `spinney host stop`, then try again.',
        )
      }
      const method: Method = contract[name as MethodName]
      // Nothing is awaited for the user, so that their keys reach a terminal in the order in which they came.
      const read = (): Record<string, unknown> => parse(method, rawInput, caller)
      const input = caller.kind === 'user' ? read() : await withinScope(deps, caller, method, read)
      const handler = handlers[name as MethodName] as (
        input: unknown,
        context: CallContext<unknown>,
      ) => unknown
      try {
        const answer = (): unknown => handler(input, { caller, signal, emit: onItem })
        return await (method.unhurried ? withoutHurry(answer) : answer())
      } catch (error) {
        if (!(error instanceof SpinneyError) && !signal.aborted) deps.log(name, error)
        throw error
      }
    }
}
