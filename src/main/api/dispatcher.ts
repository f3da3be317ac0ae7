import { contract, type Contract, type MethodName } from '../../shared/contract.ts'
import { SpinneyError } from '../../shared/errors.ts'
import type { CallContext, Caller, Handlers, Method } from '../../shared/method.ts'
import { PERMISSION_MODES } from '../../shared/methods/agents.ts'
import type { RawCall } from '../../shared/peer.ts'
import type { Agents } from '../agents/agents.ts'
import type { Log } from '../system/log.ts'
import { withoutHurry } from '../system/slots.ts'
import type { Worktrees } from '../worktrees/worktrees.ts'

/** Gives a caller its way into the host. */
export type Dispatcher = (caller: Caller) => RawCall

type Deps = { worktrees: Worktrees; agents: Agents; log: Log }

function parse(method: Method, input: unknown): Record<string, unknown> {
  const parsed = method.input.safeParse(input)
  if (parsed.success) return parsed.data as Record<string, unknown>
  const problems = parsed.error.issues
    .slice(0, 3)
    .map(({ path, message }) => `${path.join('.') || 'input'}: ${message}`)
  throw new SpinneyError('invalid-input', `${problems.join('; ')}.`, 'Correct it, then try again.')
}

/** This prevents an agent's mistakes; it is not a sandbox. */
function authorize(
  { worktrees, agents }: Deps,
  caller: Caller,
  method: Method,
  { worktreeId, projectId, permissionMode }: Record<string, unknown>,
): void {
  if (caller.kind === 'user') return
  if (!method.agents)
    throw new SpinneyError('user-only', 'Only the user can do this.', 'Ask them to do it in Spinney.')
  const laxness = (mode: unknown): number => PERMISSION_MODES.findIndex((known) => known === mode)
  if (laxness(permissionMode) > laxness(agents.find(caller.agentId)?.permissionMode))
    throw new SpinneyError(
      'user-only',
      'An agent cannot start one that may do more than itself.',
      'Leave out the permission mode.',
    )
  const own = worktrees.get(caller.worktreeId)
  const target = typeof worktreeId === 'string' ? worktrees.get(worktreeId) : own
  const allowed = method.agents === 'own' ? target.id === own.id : target.projectId === own.projectId
  if (allowed && (projectId ?? own.projectId) === own.projectId) return
  const scope = method.agents === 'own' ? 'worktree' : 'project'
  throw new SpinneyError(
    'not-your-worktree',
    `An agent can do this only in its own ${scope}.`,
    'Ask the user to do it.',
  )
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
      const input = parse(method, rawInput)
      authorize(deps, caller, method, input)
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
