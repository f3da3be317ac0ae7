import { Scaling, Search } from 'lucide-react'
import { use, useEffect, useMemo, useRef, useState, type ReactNode } from 'react'
import { toFailure } from '../../../shared/errors.ts'
import type { Failure } from '../../../shared/failure.ts'
import { asWord, shellOf } from '../../../shared/shell-words.ts'
import { plainText } from '../../../shared/text.ts'
import { attachmentPath } from '../../host/attachments.ts'
import { desktop } from '../../host/client.ts'
import { useOwnLink } from '../../host/machine-store.ts'
import { useIsConnected } from '../../host/machines.ts'
import { HERE, machineOf } from '../../host/places.ts'
import { Button } from '../../ui/button.tsx'
import { classes } from '../../ui/classes.ts'
import { Covered } from '../../ui/covered.ts'
import { isDialogOpen } from '../../ui/dialog.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { takesFiles } from '../../ui/file-drop.ts'
import { attempt } from '../../ui/toast.ts'
import { useLatest } from '../../ui/use-latest.ts'
import { useCommands } from '../commands/index.ts'
import { useSettings, useTheme } from '../settings/index.ts'
import { connect, type Connection } from './connection.ts'
import { createXterm, type Xterm } from './create-xterm.ts'
import { FindBar } from './find-bar.tsx'
import { fitTo, showLastLine } from './fitting.ts'
import { keepLostKeys, LostKeys } from './lost-keys.tsx'
import { TERMINAL_THEMES } from './palette.ts'
import { TouchKeys } from './touch-keys.tsx'
import { scrollByFinger } from './touch-scrolling.ts'

function isTypingElsewhere(): boolean {
  return isDialogOpen() || Boolean(document.activeElement?.matches('input'))
}

export function TerminalView({
  terminalId,
  active = false,
  keepsUsable = false,
  withKeys = false,
}: {
  terminalId: string
  active?: boolean
  /** For a view that may be too small to work in. */
  keepsUsable?: boolean
  /** For a touch screen. */
  withKeys?: boolean
}): ReactNode {
  const machine = machineOf({ terminalId })
  const parent = useRef<HTMLDivElement>(null)
  const [xterm, setXterm] = useState<Xterm>()
  const connection = useRef<Connection>(null)
  const covered = use(Covered)
  const [finding, setFinding] = useState(false)
  const [failure, setFailure] = useState<Failure>()
  const [hasScreen, setHasScreen] = useState(false)
  const [holdsKeys, setHoldsKeys] = useState(false)
  const [hasOwnSize, setHasOwnSize] = useState(true)
  const { hostPlatform = desktop.platform } = useOwnLink()
  const isAway = !useIsConnected(machine)
  const mayOverflow = keepsUsable || !hasOwnSize
  const theme = useTheme()
  const fontSize = useSettings().terminalFontSize
  // Programs choose their colours for a dark background, where only the darkest need help.
  const options = useMemo(
    () => ({ theme: TERMINAL_THEMES[theme], fontSize, minimumContrastRatio: theme === 'light' ? 4.5 : 3 }),
    [theme, fontSize],
  )
  const latestOptions = useLatest(options)
  useCommands([
    active && { id: 'terminal.find', label: 'Find in terminal', icon: Search, run: () => setFinding(true) },
  ])

  useEffect(() => {
    const created = createXterm(parent.current!, latestOptions.current, machine, () => setFinding(true))
    setXterm(created)
    return () => created.terminal.dispose()
  }, [latestOptions, machine])

  useEffect(() => {
    if (!xterm || covered) return
    const element = parent.current!
    const resizes = new ResizeObserver(() =>
      fitTo(xterm, { terminalId, fontSize: latestOptions.current.fontSize, keepsUsable }),
    )
    const opened = connect(xterm.terminal, terminalId, {
      // Observing afresh fits the view once, now that the screen is drawn.
      onScreen: () => {
        setHasScreen(true)
        resizes.disconnect()
        if (connection.current === opened) resizes.observe(element)
      },
      onSize: setHasOwnSize,
      onLostKeys: (keys) => keepLostKeys(terminalId, keys),
      onHolding: setHoldsKeys,
      onError: (error) => setFailure(toFailure(error)),
    })
    connection.current = opened
    setFailure(undefined)
    return () => {
      connection.current = null
      opened.close()
      resizes.disconnect()
    }
  }, [xterm, terminalId, covered, keepsUsable, latestOptions])

  useEffect(() => {
    if (!xterm) return
    const resized = xterm.terminal.options.fontSize !== options.fontSize
    xterm.terminal.options = options
    if (resized && connection.current) fitTo(xterm, { terminalId, fontSize: options.fontSize, keepsUsable })
  }, [xterm, options, terminalId, keepsUsable])

  useEffect(() => {
    if (!xterm || !mayOverflow) return
    showLastLine(xterm.terminal)
    const drawing = xterm.terminal.onRender(() => showLastLine(xterm.terminal))
    return () => drawing.dispose()
  }, [xterm, mayOverflow])

  useEffect(() => (xterm && !mayOverflow ? scrollByFinger(xterm.terminal) : undefined), [xterm, mayOverflow])

  useEffect(() => {
    if (active && !finding && !isTypingElsewhere()) xterm?.terminal.focus()
  }, [xterm, active, finding])

  function paste(text: string): void {
    xterm?.terminal.paste(text)
    xterm?.terminal.focus()
  }
  async function pastePaths(files: File[]): Promise<void> {
    const paths = await Promise.all(files.map((file) => attachmentPath(file, machine)))
    const shell = machine === HERE ? shellOf(hostPlatform) : 'posix'
    paste(paths.map((path) => `${asWord(plainText(path), shell)} `).join(''))
  }

  return (
    <>
      <div
        className="relative min-h-0 flex-1 overflow-hidden py-2 pl-3"
        {...takesFiles((files) => attempt(() => pastePaths(files)))}
      >
        <div
          ref={parent}
          className={classes(
            'size-full [&_.xterm-viewport]:bg-transparent! [&_.xterm-viewport]:overflow-hidden!',
            mayOverflow ? 'overflow-auto [scrollbar-width:none]' : '**:touch-pinch-zoom',
          )}
        />
        {isAway && !hasScreen && (
          <p className="absolute inset-0 grid place-content-center p-4 text-center text-muted">
            Its screen comes when {machine || 'the connection'} is back.
          </p>
        )}
        {!hasOwnSize && hasScreen && xterm && (
          <Button
            icon={Scaling}
            title="Another window sets its size, until you type here."
            className="absolute top-2 right-4 z-10 text-xs shadow-lg"
            onClick={() => fitTo(xterm, { terminalId, fontSize, keepsUsable, takesOver: true })}
          >
            Fit to this screen
          </Button>
        )}
        {finding && xterm && (
          <FindBar
            search={xterm.search}
            loadAll={async () => connection.current?.loadOlderLines()}
            onClose={() => setFinding(false)}
          />
        )}
        <FailureNote className="absolute inset-x-3 top-3" failure={failure} />
      </div>
      <LostKeys terminalId={terminalId} type={xterm && !isAway && !holdsKeys ? paste : undefined} />
      {withKeys && xterm && <TouchKeys terminal={xterm.terminal} />}
    </>
  )
}
