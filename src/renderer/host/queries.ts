import {
  keepPreviousData,
  QueryClient,
  queryOptions,
  skipToken,
  useQuery,
  type UseQueryOptions,
  type UseQueryResult,
} from '@tanstack/react-query'
import { use } from 'react'
import type { Input, MethodName, Output } from '../../shared/contract.ts'
import { hasCode } from '../../shared/errors.ts'
import type { Place } from '../../shared/methods/host.ts'
import { Covered } from '../ui/covered.ts'
import { call } from './client.ts'

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      // The host says when an answer is stale; nothing is polled.
      staleTime: Infinity,
      gcTime: 60_000,
      networkMode: 'always',
      retry: (_failures, error) => hasCode(error, 'host-lost'),
      retryDelay: 0,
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

export function hostQuery<Name extends MethodName>(
  method: Name,
  input: Input<Name> | null,
): UseQueryOptions<Output<Name>> {
  return queryOptions<Output<Name>>({
    queryKey: [method, input],
    queryFn:
      input === null
        ? skipToken
        : async ({ signal }) => {
            if (AFTER_OPENING.includes(method)) await opening.promise
            return call(method, input, { signal })
          },
  })
}

/** A method's answer, kept current. A null input asks nothing; `keepPrevious` bridges a change of input. */
export function useHost<Name extends MethodName>(
  method: Name,
  input: Input<Name> | null,
  { keepPrevious = false } = {},
): UseQueryResult<Output<Name>> {
  return useQuery({
    ...hostQuery(method, input),
    subscribed: !use(Covered),
    placeholderData: keepPrevious ? keepPreviousData : undefined,
  })
}

/** Asks afresh, and shares the answer with every component that shows it. */
export async function fetchHost<Name extends MethodName>(
  method: Name,
  input: Input<Name>,
): Promise<Output<Name>> {
  const answer = await call(method, input)
  queryClient.setQueryData<unknown>([method, input], answer)
  return answer
}

/** Marks a topic's answers stale; the topic `host` stands for all of them. */
export function invalidate(topic: string, place: Place = {}): void {
  const isStale = ({ queryKey }: { queryKey: readonly unknown[] }): boolean => {
    const [method, input] = queryKey as [string, Place | null]
    const elsewhere = (key: keyof Place): boolean =>
      Boolean(place[key] && input?.[key] && place[key] !== input[key])
    return (
      (topic === 'host' || method.startsWith(`${topic}.`)) &&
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
