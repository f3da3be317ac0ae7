import { useLayoutEffect } from 'react'
import { create } from 'zustand'
import { useSettings } from './use-settings.ts'

const prefersDark = matchMedia('(prefers-color-scheme: dark)')
// Read only here: Chromium drops the change event if `matches` is read just before it.
const useSystem = create(() => ({ dark: prefersDark.matches }))
prefersDark.addEventListener('change', ({ matches }) => useSystem.setState({ dark: matches }))

export function useTheme(): 'dark' | 'light' {
  const { theme } = useSettings()
  const systemIsDark = useSystem(({ dark }) => dark)
  if (theme !== 'system') return theme
  return systemIsDark ? 'dark' : 'light'
}

export function useThemeOnPage(): void {
  const theme = useTheme()
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme
  }, [theme])
}
