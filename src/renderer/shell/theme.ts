import { useSyncExternalStore } from 'react'
import { useSettings } from '../settings/use-settings.ts'

const prefersDark = matchMedia('(prefers-color-scheme: dark)')

function onSystemChange(listener: () => void): () => void {
  prefersDark.addEventListener('change', listener)
  return () => prefersDark.removeEventListener('change', listener)
}

export function useTheme(): 'dark' | 'light' {
  const { theme } = useSettings()
  const systemIsDark = useSyncExternalStore(onSystemChange, () => prefersDark.matches)
  if (theme !== 'system') return theme
  return systemIsDark ? 'dark' : 'light'
}
