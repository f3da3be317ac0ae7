import type { Settings } from '../../../shared/methods/settings.ts'
import { on } from '../../host/client.ts'
import { HERE } from '../../host/places.ts'
import { hostQueryOn, queryClient, useHostOn } from '../../host/queries.ts'
import { useShownMachine } from '../navigation/index.ts'

/** They are about the machine that the user sits at. Each machine has the others for itself. */
const OF_THE_WINDOW: (keyof Settings)[] = [
  'theme',
  'terminalFontSize',
  'notifications',
  'notificationDetails',
  'editor',
  'shortcuts',
  'keepAwake',
]

/** This machine's. */
export function useSettings(): Settings {
  // They are fetched before the first render, and watched from then on.
  return useHostOn(HERE, 'settings.get', {}).data!
}

export async function updateSettings(change: Partial<Settings>, machine: string = HERE): Promise<void> {
  const { queryKey } = hostQueryOn(machine, 'settings.get', {})
  queryClient.setQueryData(queryKey, await on(machine).call('settings.update', change))
}

/** One setting, of the machine that is shown. It is undefined until that has answered. */
export function useSetting<Name extends keyof Settings>(
  name: Name,
): [Settings[Name] | undefined, (value: Settings[Name]) => Promise<void>] {
  const shown = useShownMachine()
  const machine = OF_THE_WINDOW.includes(name) ? HERE : shown
  const value = useHostOn(machine, 'settings.get', {}).data?.[name]
  return [value, (next) => updateSettings({ [name]: next }, machine)]
}
