import { SerializeAddon } from '@xterm/addon-serialize'
import { Unicode11Addon } from '@xterm/addon-unicode11'
import headless from '@xterm/headless'
import { SCROLLBACK_LINES } from '../shared/limits.ts'
import type { Glance } from '../shared/terminal-host.ts'

/** Modes that the serializer leaves out: the cursor's visibility, and SGR mouse reports. */
const EXTRA_MODES = [25, 1006]

/** The headless emulator behind one terminal. */
export class Screen {
  readonly emulator: headless.Terminal
  private readonly serializer = new SerializeAddon()
  private readonly modes = new Map<number, string>()

  constructor(cols: number, rows: number) {
    this.emulator = new headless.Terminal({
      cols,
      rows,
      scrollback: SCROLLBACK_LINES,
      allowProposedApi: true,
      logLevel: 'off',
    })
    this.emulator.loadAddon(this.serializer)
    this.emulator.loadAddon(new Unicode11Addon())
    this.emulator.unicode.activeVersion = '11'
    for (const final of ['h', 'l']) {
      this.emulator.parser.registerCsiHandler({ prefix: '?', final }, (params) => {
        for (const mode of EXTRA_MODES)
          if (params.includes(mode)) this.modes.set(mode, `\x1b[?${mode}${final}`)
        return false
      })
    }
  }

  serialize(scrollback: number | undefined): string {
    return this.serializer.serialize({ scrollback }) + [...this.modes.values()].join('')
  }

  glance(): Omit<Glance, 'title'> {
    const { rows, modes, buffer } = this.emulator
    const { baseY, cursorX, cursorY } = buffer.active
    const line = (row: number): headless.IBufferLine | undefined => buffer.active.getLine(baseY + row)
    return {
      lines: Array.from({ length: rows }, (_, row) => line(row)?.translateToString(true) ?? ''),
      beforeCursor: line(cursorY)?.translateToString(false, 0, cursorX) ?? '',
      bracketedPaste: modes.bracketedPasteMode,
    }
  }

  /** The last lines as plain text, with wrapped rows joined again. */
  text(lines: number): string {
    const buffer = this.emulator.buffer.active
    let text = ''
    for (let row = 0; row < buffer.length; row++) {
      const continues = buffer.getLine(row + 1)?.isWrapped === true
      text += (buffer.getLine(row)?.translateToString(true) ?? '') + (continues ? '' : '\n')
    }
    return text.trimEnd().split('\n').slice(-lines).join('\n')
  }
}
