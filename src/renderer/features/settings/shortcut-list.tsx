import type { ReactNode } from 'react'
import { appModifier, SHORTCUTS } from '../../../shared/shortcuts.ts'
import { desktop } from '../../host/client.ts'
import { PageBody, Section } from '../../ui/field.tsx'
import { withModifier } from '../commands/index.ts'

/** A browser leaves these to the page. */
const inTerminal = (key: string): string => appModifier(desktop.platform).label + key

const GROUPS: Record<string, [label: string, keys: string][]> = {
  Everywhere: [
    ...SHORTCUTS.filter(({ menu }) => menu).map(({ label, key }): [string, string] => [
      label,
      withModifier(key),
    ]),
    ['Worktree 1 to 9', withModifier('1…9')],
  ],
  'In a terminal': [
    ['Copy', inTerminal('C')],
    ['Paste', inTerminal('V')],
    ['Find', inTerminal('F')],
    ['New line in a message', 'Shift+Enter'],
  ],
  'In the editor': [
    ['Save', desktop.platform === 'darwin' ? '⌘S' : 'Ctrl+S'],
    ['Find', desktop.platform === 'darwin' ? '⌘F' : 'Ctrl+F'],
  ],
}

export function ShortcutList(): ReactNode {
  return (
    <PageBody title="Shortcuts" summary="Everything else is in the palette.">
      {Object.entries(GROUPS).map(([title, rows]) => (
        <Section key={title} title={title}>
          <dl className="grid grid-cols-2 gap-x-10">
            {rows.map(([label, keys]) => (
              <div key={label} className="flex h-9 items-center justify-between gap-2 border-b border-line">
                <dt className="truncate">{label}</dt>
                <dd>
                  <kbd className="rounded-md border border-line bg-raised px-1.5 py-0.5 font-sans text-xs text-muted">
                    {keys}
                  </kbd>
                </dd>
              </div>
            ))}
          </dl>
        </Section>
      ))}
    </PageBody>
  )
}
