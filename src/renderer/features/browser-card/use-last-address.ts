import { useEffect, useState } from 'react'
import type { AppStatus } from '../../../shared/methods/apps.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { boardKey, readView, saveView } from '../../host/views.ts'

export const originOf = (address: string): string | undefined => URL.parse(address)?.origin

/** Saves the address that is shown, and returns the one from before the card opened, once that is worth loading. */
export function useLastAddress(
  { id }: Worktree,
  apps: AppStatus[] | undefined,
  shown: string,
): string | undefined {
  const key = boardKey(id, 'browser-address')
  const [last] = useState(() => readView(key))
  useEffect(() => {
    if (/^https?:/.test(shown)) saveView(key, shown)
  }, [key, shown])
  if (!last || !apps) return undefined
  const app = apps.find(({ url }) => originOf(url) === originOf(last))
  return !app || app.state === 'listening' ? last : undefined
}
