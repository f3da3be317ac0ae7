import { KeyRound, Settings, type LucideIcon } from 'lucide-react'
import type { ComponentType } from 'react'
import { SecretsPage } from '../secrets/secrets-page.tsx'
import { SettingsPage } from '../settings/settings-page.tsx'

interface Page {
  /** `<id>.open` is its command. */
  id: string
  title: string
  icon: LucideIcon
  Body: ComponentType
}

/** The views that cover the boards. Each has a button at the foot of the rail. */
export const PAGES: Page[] = [
  { id: 'secrets', title: 'Secrets', icon: KeyRound, Body: SecretsPage },
  { id: 'settings', title: 'Settings', icon: Settings, Body: SettingsPage },
]
