import type { ReactNode } from 'react'
import { openPage, usePage } from '../shell/navigation.ts'
import { SETTINGS_PARTS } from './parts.ts'

export function SettingsPage(): ReactNode {
  const wanted = usePage(({ part }) => part)
  const part = SETTINGS_PARTS.find(({ id }) => id === wanted) ?? SETTINGS_PARTS[0]!
  return (
    <div className="flex h-full gap-2">
      <nav aria-label="Settings" className="flex w-44 shrink-0 flex-col gap-1 xl:w-50">
        {SETTINGS_PARTS.map(({ id, title, icon: Icon }) => (
          <button
            key={id}
            type="button"
            aria-current={id === part.id}
            className="flex h-8 items-center gap-2.5 rounded-lg px-2.5 text-muted hover:text-text aria-[current=true]:bg-card aria-[current=true]:font-semibold aria-[current=true]:text-text"
            onClick={() => openPage('settings', id)}
          >
            <Icon />
            {title}
          </button>
        ))}
      </nav>
      <part.Body />
    </div>
  )
}
