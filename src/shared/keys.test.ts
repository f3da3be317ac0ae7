import { expect, test } from 'vitest'
import { appModifier, refuseClashes, shortcutFor } from './shortcuts.ts'
import { typedBy } from './terminal-keys.ts'

const NONE = { metaKey: false, ctrlKey: false, shiftKey: false, altKey: false }

function commandOf(platform: string, key: string, code: string, bindings = {}) {
  const held = platform === 'darwin' ? { metaKey: true } : { ctrlKey: true, shiftKey: true }
  return shortcutFor({ ...NONE, ...held, key, code }, appModifier(platform), bindings)?.command
}

test.each([
  ['AZERTY', 'darwin', 'z', 'KeyW', undefined],
  ['AZERTY', 'darwin', 'w', 'KeyZ', 'card.close'],
  ['AZERTY', 'darwin', '&', 'Digit1', 'worktree.open.1'],
  ['AZERTY', 'darwin', ',', 'KeyM', 'settings.open'],
  ['AZERTY', 'win32', 'Z', 'KeyW', undefined],
  ['AZERTY', 'win32', '1', 'Digit1', 'worktree.open.1'],
  ['AZERTY', 'win32', '?', 'KeyM', 'settings.open'],
  ['Dvorak', 'darwin', 'k', 'KeyV', 'palette.open'],
  ['Dvorak', 'darwin', 'c', 'KeyI', undefined],
  ['Dvorak', 'darwin', '/', 'BracketLeft', undefined],
  ['Dvorak', 'linux', '<', 'KeyW', 'settings.open'],
  ['Dvorak', 'linux', 'W', 'Comma', 'card.close'],
  ['Dvorak', 'linux', '}', 'Equal', 'card.next'],
  ['Russian', 'linux', 'Т', 'KeyN', 'worktree.new'],
  ['Russian', 'linux', 'Б', 'Comma', 'settings.open'],
  ['Greek', 'darwin', 'κ', 'KeyK', 'palette.open'],
  ['German', 'darwin', '+', 'BracketRight', undefined],
  ['US', 'linux', '!', 'Digit1', 'worktree.open.1'],
  ['US', 'linux', '|', 'Backslash', 'card.maximise'],
])('%s on %s: %s, at %s', (_layout, platform, key, code, command) => {
  expect(commandOf(platform, key, code)).toBe(command)
})

test('a shortcut can move or go, but not onto a key that is taken', () => {
  const bindings = { 'card.close': '', 'palette.open': 'W' }
  refuseClashes(bindings)
  expect(commandOf('darwin', 'w', 'KeyW', bindings)).toBe('palette.open')
  expect(commandOf('darwin', 'k', 'KeyK', bindings)).toBeUndefined()
  expect(() => refuseClashes({ 'palette.open': 'W' })).toThrow('W is the key of Close card')
  expect(() => refuseClashes({ 'palette.open': 'C' })).toThrow('Copy')
  expect(() => refuseClashes({ nothing: 'Y' })).toThrow('cannot be the key')
})

test('on macOS, Option and Command move by word and by line in a terminal', () => {
  const left = { ...NONE, key: 'ArrowLeft', code: 'ArrowLeft' }
  expect(typedBy({ ...left, altKey: true }, 'darwin')).toBe('\x1bb')
  expect(typedBy({ ...left, metaKey: true }, 'darwin')).toBe('\x01')
  expect(typedBy({ ...left, altKey: true }, 'linux')).toBeUndefined()
  expect(typedBy(left, 'darwin')).toBeUndefined()
})
