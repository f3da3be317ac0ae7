// Someone who came to the setup editor in the middle of something else, and is led back there.
import { create } from 'zustand'
import { openPage } from '../navigation/index.ts'

interface Detour {
  projectId: string
  /** The button that leads back. */
  label: string
  goBack: () => void
}

export const useDetour = create<{ detour: Detour | null }>(() => ({ detour: null }))

export function editSetup(detour: Detour): void {
  useDetour.setState({ detour })
  openPage('settings', 'setup')
}

export function endDetour(): void {
  const { detour } = useDetour.getState()
  useDetour.setState({ detour: null })
  openPage(null)
  detour?.goBack()
}
