import type { ReactNode } from 'react'
import { openPage, usePage } from '../features/navigation/index.ts'
import { SideList } from '../ui/side-list.tsx'
import { SETTINGS_PARTS } from './settings-parts.ts'

export function SettingsPage(): ReactNode {
  const wanted = usePage(({ part }) => part)
  const part = SETTINGS_PARTS.find(({ id }) => id === wanted) ?? SETTINGS_PARTS[0]!
  return (
    <div className="flex h-full gap-2">
      <SideList
        label="Settings"
        items={SETTINGS_PARTS.map(({ id, title, icon: Icon }) => ({ id, title, icon: <Icon /> }))}
        current={part.id}
        onSelect={(id) => openPage('settings', id)}
      />
      <part.Body />
    </div>
  )
}
