export { keysFor, openPalette, runCommand, useCommands, withModifier, type Command } from './registry.ts'
export { useShortcuts } from './use-shortcuts.ts'
