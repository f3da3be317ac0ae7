import type { ReactNode } from 'react'
import { appModifier, shortcutsWith, type Bindings } from '../../../shared/shortcuts.ts'
import { desktop } from '../../host/client.ts'
import { Button } from '../../ui/button.tsx'
import { PageBody, Section } from '../../ui/field.tsx'
import { attempt } from '../../ui/toast.ts'
import { withModifier } from '../commands/index.ts'
import { KEY_CAP, ShortcutKey } from './shortcut-key.tsx'
import { updateSettings, useSettings } from './use-settings.ts'

/** A browser leaves these to the page. */
const inTerminal = (key: string): string => appModifier(desktop.platform).label + key

const GROUPS: Record<string, [label: string, keys: string][]> = {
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

const GRID = 'grid grid-cols-2 gap-x-10'

function Row({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex h-9 items-center justify-between gap-2 border-b border-line">
      <dt className="truncate">{label}</dt>
      <dd>{children}</dd>
    </div>
  )
}

export function ShortcutList(): ReactNode {
  const { shortcuts: bindings } = useSettings()
  const save = (shortcuts: Bindings): void => attempt(() => updateSettings({ shortcuts }))

  function rebind(command: string, key: string): void {
    const others = Object.entries(bindings).filter(([each]) => each !== command)
    save(Object.fromEntries([...others, [command, key]]))
  }

  return (
    <PageBody
      title="Shortcuts"
      summary="Click one and press a key to change it, or Backspace to switch it off. Everything else is in the palette."
    >
      <Section title="Everywhere">
        <dl className={GRID}>
          {shortcutsWith(bindings)
            .filter(({ menu }) => menu)
            .map((shortcut) => (
              <Row key={shortcut.command} label={shortcut.label}>
                <ShortcutKey shortcut={shortcut} onChange={(key) => rebind(shortcut.command, key)} />
              </Row>
            ))}
          <Row label="Worktree 1 to 9">
            <kbd className={KEY_CAP}>{withModifier('1…9')}</kbd>
          </Row>
        </dl>
        {Object.keys(bindings).length > 0 && (
          <Button variant="link" className="mt-3" onClick={() => save({})}>
            Go back to the usual keys
          </Button>
        )}
      </Section>
      {Object.entries(GROUPS).map(([title, rows]) => (
        <Section key={title} title={title}>
          <dl className={GRID}>
            {rows.map(([label, keys]) => (
              <Row key={label} label={label}>
                <kbd className={KEY_CAP}>{keys}</kbd>
              </Row>
            ))}
          </dl>
        </Section>
      ))}
    </PageBody>
  )
}
