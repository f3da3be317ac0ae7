// Passes a call on to another machine. The few that are about the user's own machine are answered here.
import { contract, type Input, type MethodName } from '../../../shared/contract.ts'
import { SpinneyError } from '../../../shared/errors.ts'
import type { Method } from '../../../shared/method.ts'
import type { CallOptions, RawCall } from '../../../shared/peer.ts'
import { openRemoteInEditor } from '../../checkouts/files/index.ts'
import type { ReadSettings } from '../../platform/settings/index.ts'
import type { LoginEnvironment } from '../../platform/system/index.ts'
import type { Lending } from './lending.ts'
import type { Reached } from './machines.ts'

export interface RelayDeps {
  asUser: RawCall
  lending: Lending
  settings: ReadSettings
  loginEnvironment: LoginEnvironment
}

/** Forge accounts, and the keys that all projects share, are the same on every machine. */
function isAboutThisMachine({ lending }: RelayDeps, method: string, input: unknown): boolean {
  const { id, projectId } = (input ?? {}) as { id?: unknown; projectId?: unknown }
  if (method === 'secrets.set') return projectId === null
  if (method === 'secrets.delete') return lending.sharedKeys().some((key) => key.id === id)
  return method.startsWith('accounts.')
}

async function openInEditor(deps: RelayDeps, { calls, connection }: Reached, input: unknown): Promise<void> {
  const place = await calls.typed('files.locate', input as Input<'files.locate'>)
  await openRemoteInEditor(
    deps.settings().editor,
    connection.target.destination,
    place,
    await deps.loginEnvironment(),
  )
}

export async function relay(
  deps: RelayDeps,
  reached: Reached,
  method: string,
  input: unknown,
  options: CallOptions,
): Promise<unknown> {
  if (!Object.hasOwn(contract, method) || /^(link|machines)\./.test(method))
    throw new SpinneyError(
      'unknown-method',
      `${method} cannot be called on another machine.`,
      'Leave out `--on`.',
    )
  if (isAboutThisMachine(deps, method, input)) {
    const answer = await deps.asUser(method, input, options)
    await deps.lending.offered(reached.connection.line)
    return answer
  }
  if (method === 'files.openInEditor') return openInEditor(deps, reached, input)
  // A viewer behind a slow link must never hold an agent up.
  const sent = method === 'terminals.attach' ? { ...(input as object), skips: true } : input
  const { subscription }: Method = contract[method as MethodName]
  return subscription
    ? reached.calls.subscribe(method, sent, options)
    : reached.calls.call(method, sent, options)
}
