// Whatever is on screen offers its commands here. The palette, the shortcuts and the menus all run them.
import { use, useEffect, type RefObject } from 'react'
import type { Settings } from '../../../shared/methods/settings.ts'
import {
  appModifier,
  browserModifier,
  SHORTCUTS,
  shortcutsWith,
  type Bindings,
} from '../../../shared/shortcuts.ts'
import { desktop } from '../../host/client.ts'
import { HERE } from '../../host/places.ts'
import { hostQueryOn, queryClient } from '../../host/queries.ts'
import { Covered } from '../../ui/covered.ts'
import { isDialogOpen } from '../../ui/dialog.tsx'
import { pick, type Choice } from '../../ui/picker.tsx'
import { attempt } from '../../ui/toast.ts'
import { useLatest } from '../../ui/use-latest.ts'

export interface Command extends Choice {
  run: () => unknown
}

const sources = new Set<RefObject<(Command | false)[]>>()

/** Offers commands while the component is mounted. False entries are left out. */
export function useCommands(commands: (Command | false)[]): void {
  const latest = useLatest(use(Covered) ? [] : commands)
  useEffect(() => {
    sources.add(latest)
    return () => void sources.delete(latest)
  }, [latest])
}

function availableCommands(): Command[] {
  return [...sources]
    .flatMap(({ current }) => current)
    .filter((command) => command !== false)
    .map((command) => ({ ...command, note: keysFor(command.id) }))
}

export function runCommand(id: string): void {
  const command = availableCommands().find((each) => each.id === id)
  if (command) attempt(command.run)
}

/** For keys and system menus, which reach the window even while a dialog covers it. */
export function runUnlessCovered(id: string): void {
  if (!isDialogOpen()) runCommand(id)
}

export const MODIFIER = (desktop.inBrowser ? browserModifier : appModifier)(desktop.platform)

export function withModifier(key: string): string {
  return MODIFIER.label + key
}

export function currentBindings(): Bindings {
  return queryClient.getQueryData<Settings>(hostQueryOn(HERE, 'settings.get', {}).queryKey)?.shortcuts ?? {}
}

export function keysFor(id: string): string | undefined {
  const key = shortcutsWith(currentBindings()).find(({ command }) => command === id)?.key
  return key ? withModifier(key) : undefined
}

export async function openPalette(): Promise<void> {
  const rank = ({ id }: Command): number => {
    const place = SHORTCUTS.findIndex(({ command }) => command === id)
    return id.startsWith('worktree.open.') ? 0 : place < 0 ? SHORTCUTS.length : place
  }
  const commands = availableCommands()
    .filter(({ id }) => id !== 'palette.open')
    .sort((a, b) => rank(a) - rank(b))
  await (await pick('Search or run a command', commands))?.run()
}
