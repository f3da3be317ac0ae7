import { FitAddon } from '@xterm/addon-fit'
import { SearchAddon } from '@xterm/addon-search'
import { Unicode11Addon } from '@xterm/addon-unicode11'
import { WebLinksAddon } from '@xterm/addon-web-links'
import { Terminal, type ITerminalOptions } from '@xterm/xterm'
import '@xterm/xterm/css/xterm.css'
import { SCROLLBACK_LINES } from '../../../shared/limits.ts'
import { appModifier, characterOf, holds } from '../../../shared/shortcuts.ts'
import { typedBy } from '../../../shared/terminal-keys.ts'
import { desktop } from '../../host/client.ts'
import { openLinkOf } from '../../host/links.ts'
import { attempt } from '../../ui/toast.ts'

const FONT = '"JetBrains Mono Variable"'

// xterm measures its cells once, so the font has to be there first.
await document.fonts.load(`13px ${FONT}`)

const hasWebgl = ((): boolean => {
  // Software WebGL is slower than the DOM renderer.
  const context = document
    .createElement('canvas')
    .getContext('webgl2', { failIfMajorPerformanceCaveat: true })
  context?.getExtension('WEBGL_lose_context')?.loseContext()
  return context !== null
})()
const webgl = hasWebgl ? await import('@xterm/addon-webgl') : undefined

export interface Xterm {
  terminal: Terminal
  fit: FitAddon
  search: SearchAddon
}

function drawWithWebgl(terminal: Terminal): void {
  if (!webgl) return
  const addon = new webgl.WebglAddon()
  // Without the add-on, xterm goes back to its DOM renderer.
  addon.onContextLoss(() => addon.dispose())
  try {
    terminal.loadAddon(addon)
  } catch {
    addon.dispose()
  }
}

function actionFor(
  event: KeyboardEvent,
  terminal: Terminal,
  onFind: () => void,
): (() => unknown) | undefined {
  const typed = typedBy(event, desktop.platform)
  if (typed) return () => terminal.input(typed)
  if (!holds(event, appModifier(desktop.platform))) return undefined
  return {
    C: () => terminal.hasSelection() && desktop.writeClipboard(terminal.getSelection()),
    // A browser pastes by itself on these keys.
    V: desktop.inBrowser ? undefined : desktop.paste,
    F: onFind,
  }[characterOf(event) ?? '']
}

export function createXterm(
  parent: HTMLElement,
  options: ITerminalOptions,
  machine: string,
  onFind: () => void,
): Xterm {
  const openLink = (_event: MouseEvent, url: string): void => attempt(() => openLinkOf(machine, url))
  const terminal = new Terminal({
    fontFamily: `${FONT}, ui-monospace, monospace`,
    lineHeight: 1.15,
    scrollback: SCROLLBACK_LINES,
    // Or bold black, as on a test runner's coloured badge, turns grey.
    drawBoldTextInBrightColors: false,
    allowProposedApi: true,
    macOptionClickForcesSelection: true,
    // A link's text can differ from its address, so the address shows on hover.
    linkHandler: {
      activate: openLink,
      hover: (_event, url) => {
        parent.title = url
      },
      leave: () => {
        parent.title = ''
      },
    },
    ...options,
  })
  const fit = new FitAddon()
  const search = new SearchAddon()
  for (const addon of [fit, search, new Unicode11Addon(), new WebLinksAddon(openLink)])
    terminal.loadAddon(addon)
  terminal.unicode.activeVersion = '11'
  terminal.attachCustomKeyEventHandler((event) => {
    const action = event.isComposing ? undefined : actionFor(event, terminal, onFind)
    if (!action) return true
    event.preventDefault()
    if (event.type === 'keydown') attempt(action)
    return false
  })
  terminal.open(parent)
  drawWithWebgl(terminal)
  return { terminal, fit, search }
}
