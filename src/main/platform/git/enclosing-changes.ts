import { AsyncLocalStorage } from 'node:async_hooks'

const enclosing = new AsyncLocalStorage<string[]>()

/** Runs `work` as a call from a hook of these changes, each of which waits for it. */
export function withinChanges<Result>(changeIds: string[], work: () => Result): Result {
  return enclosing.run(changeIds, work)
}

export function enclosingChanges(): string[] {
  return enclosing.getStore() ?? []
}
