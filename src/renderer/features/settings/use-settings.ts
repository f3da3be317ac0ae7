import type { Settings } from '../../../shared/methods/settings.ts'
import { call } from '../../host/client.ts'
import { queryClient, useHost } from '../../host/queries.ts'

export function useSettings(): Settings {
  // They are fetched before the first render, and watched from then on.
  return useHost('settings.get', {}).data!
}

export async function updateSettings(change: Partial<Settings>): Promise<void> {
  queryClient.setQueryData(['settings.get', {}], await call('settings.update', change))
}
