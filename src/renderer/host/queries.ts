import {
  keepPreviousData,
  QueryClient,
  queryOptions,
  skipToken,
  useQueries,
  useQuery,
  type UseQueryOptions,
  type UseQueryResult,
} from '@tanstack/react-query'
import { use } from 'react'
import type { Input, MethodName, Output } from '../../shared/contract.ts'
import { hasCode } from '../../shared/errors.ts'
import type { Place } from '../../shared/methods/host.ts'
import { Covered } from '../ui/covered.ts'
import { on } from './client.ts'
import { isConnected, untilConnected, useMachineNames } from './machines.ts'
import { HERE, machineOf, type Placed } from './places.ts'

/** Time for word of the machine's state to come, after which the query waits for it. */
const OFFLINE_RETRY_MS = 200

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      // The host says when an answer is stale; nothing is polled.
      staleTime: Infinity,
      gcTime: 60_000,
      networkMode: 'always',
      retry: (_failures, error) => hasCode(error, 'host-lost', 'machine-offline'),
      retryDelay: (_failures, error) => (hasCode(error, 'machine-offline') ? OFFLINE_RETRY_MS : 0),
    },
  },
})

/** These start Git in every worktree, so at the start they wait until the open board is drawn. */
const AFTER_OPENING: MethodName[] = [
  'review.summary',
  'cleanup.assess',
  'conflicts.forecast',
  'evidence.list',
]
const opening = Promise.withResolvers<void>()
export const endOpening = opening.resolve

/** While a machine is out of reach its queries wait, and so its views keep what they last showed. */
export function hostQueryOn<Name extends MethodName>(
  machine: string,
  method: Name,
  input: Input<Name> | null,
): UseQueryOptions<Output<Name>> {
  return queryOptions<Output<Name>>({
    queryKey: [method, input, machine],
    queryFn:
      input === null
        ? skipToken
        : async ({ signal }) => {
            if (AFTER_OPENING.includes(method)) await opening.promise
            if (!isConnected(machine)) await untilConnected(machine, signal)
            return on(machine).call(method, input, { signal })
          },
  })
}

/** Of the host of the place that the input names. */
export function hostQuery<Name extends MethodName>(
  method: Name,
  input: (Input<Name> & Placed) | null,
): UseQueryOptions<Output<Name>> {
  return hostQueryOn(machineOf(input), method, input)
}

/** A method's answer, kept current. A null input asks nothing; `keepPrevious` bridges a change of input. */
export function useHostOn<Name extends MethodName>(
  machine: string,
  method: Name,
  input: Input<Name> | null,
  { keepPrevious = false } = {},
): UseQueryResult<Output<Name>> {
  return useQuery({
    ...hostQueryOn(machine, method, input),
    subscribed: !use(Covered),
    placeholderData: keepPrevious ? keepPreviousData : undefined,
  })
}

export function useHost<Name extends MethodName>(
  method: Name,
  input: (Input<Name> & Placed) | null,
  options?: { keepPrevious: boolean },
): UseQueryResult<Output<Name>> {
  return useHostOn(machineOf(input), method, input, options)
}

/** Each machine's answer as it comes, this one's first. None waits for another. */
export function useEveryHost<Name extends MethodName>(
  method: Name,
  input: Input<Name>,
): { machine: string; data: Output<Name> | undefined; error: Error | null }[] {
  const machines = useMachineNames()
  const results = useQueries({
    queries: machines.map((machine) => hostQueryOn(machine, method, input)),
    subscribed: !use(Covered),
  })
  return results.map(({ data, error }, index) => ({ machine: machines[index] ?? HERE, data, error }))
}

type Listing = { [Name in MethodName]: Output<Name> extends unknown[] ? Name : never }[MethodName]

/** One list of what all machines have answered. Undefined until this one has. */
export function useListEverywhere<Name extends Listing>(
  method: Name,
  input: Input<Name>,
): Output<Name> | undefined {
  const answers = useEveryHost(method, input)
  return answers[0]?.data && (answers.flatMap(({ data }): unknown[] => data ?? []) as Output<Name>)
}

/** Asks afresh, and shares the answer with every component that shows it. */
export async function fetchHostOn<Name extends MethodName>(
  machine: string,
  method: Name,
  input: Input<Name>,
): Promise<Output<Name>> {
  const answer = await on(machine).call(method, input)
  queryClient.setQueryData<unknown>(hostQueryOn(machine, method, input).queryKey, answer)
  return answer
}

export function fetchHost<Name extends MethodName>(
  method: Name,
  input: Input<Name> & Placed,
): Promise<Output<Name>> {
  return fetchHostOn(machineOf(input), method, input)
}

export function forgetAnswersOf(machine: string): void {
  queryClient.removeQueries({ predicate: ({ queryKey }) => queryKey[2] === machine })
}

/** Marks a topic's answers stale, by default on every machine. The topic `host` stands for all topics. */
export function invalidate(topic: string, place: Place = {}, machine?: string): void {
  const isStale = ({ queryKey }: { queryKey: readonly unknown[] }): boolean => {
    const [method, input, askedOf] = queryKey as [string, Place | null, string]
    const elsewhere = (key: keyof Place): boolean =>
      Boolean(place[key] && input?.[key] && place[key] !== input[key])
    return (
      (topic === 'host' || method.startsWith(`${topic}.`)) &&
      askedOf === (machine ?? askedOf) &&
      !elsewhere('projectId') &&
      !elsewhere('worktreeId')
    )
  }
  for (const query of queryClient.getQueryCache().findAll({ predicate: isStale })) {
    const refresh = (): void => void queryClient.invalidateQueries({ queryKey: query.queryKey, exact: true })
    // An answer on its way may predate the change. Cancelling it would starve the view while changes keep
    // coming, so let it land and then ask once more.
    if (query.state.fetchStatus !== 'fetching') refresh()
    else if (!awaitingRefresh.has(query)) {
      awaitingRefresh.add(query)
      const afterwards = (): void => {
        awaitingRefresh.delete(query)
        setTimeout(refresh)
      }
      query.promise?.then(afterwards, afterwards)
    }
  }
}

const awaitingRefresh = new WeakSet<object>()
