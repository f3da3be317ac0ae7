import type { KeyPress } from './shortcuts.ts'

/** What agents read as "a new line, not send": the bytes of Alt+Enter. */
const EVERYWHERE: Record<string, string> = { 'shift Enter': '\x1b\r' }

/** By word, and to either end of the line, in the form that zsh, bash and the agents all read. */
const ON_MACOS: Record<string, string> = {
  'alt ArrowLeft': '\x1bb',
  'alt ArrowRight': '\x1bf',
  'alt Delete': '\x1bd',
  'meta ArrowLeft': '\x01',
  'meta ArrowRight': '\x05',
  'meta Backspace': '\x15',
}

/** What a key types, where xterm's own choice is not what people expect. */
export function typedBy(press: KeyPress, platform: string): string | undefined {
  const held = (['ctrl', 'alt', 'meta', 'shift'] as const).filter((name) => press[`${name}Key`])
  const name = [...held, press.key].join(' ')
  return { ...EVERYWHERE, ...(platform === 'darwin' && ON_MACOS) }[held.length > 0 ? name : '']
}
