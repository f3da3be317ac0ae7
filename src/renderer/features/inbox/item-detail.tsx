import { useLayoutEffect, useRef, type ReactNode } from 'react'
import type { InboxItem } from '../../../shared/methods/inbox.ts'
import { revealed } from '../../../shared/text.ts'
import { Button } from '../../ui/button.tsx'
import { classes } from '../../ui/classes.ts'
import { CodeSpans } from '../../ui/code-spans.tsx'
import { Markdown } from '../../ui/markdown.tsx'

/** `cut`: some of it is out of sight. `opened`: the user has asked for all of it. */
export type Extent = 'fits' | 'cut' | 'opened'

const LINE_COLOURS: Record<string, string> = { '+': 'text-accent', '-': 'text-failed' }

function Text({ kind, detail, format }: InboxItem): ReactNode {
  if (format === 'markdown') return <Markdown text={detail} />
  const text = revealed(detail)
  return (
    <pre className="text-xs whitespace-pre-wrap wrap-anywhere select-text">
      {format === 'diff' ? (
        text.split(/(?<=\n)/).map((line, index) => (
          <span key={index} className={LINE_COLOURS[line.charAt(0)]}>
            {line}
          </span>
        ))
      ) : kind === 'failed' ? (
        <CodeSpans text={text} />
      ) : (
        text
      )}
    </pre>
  )
}

interface ItemDetailProps {
  item: InboxItem
  extent: Extent
  onExtent: (extent: Extent) => void
}

/** A long detail opens in place and has no scroll bar of its own, so the way to the buttons leads past all of it. */
export function ItemDetail({ item, extent, onExtent }: ItemDetailProps): ReactNode {
  const frame = useRef<HTMLDivElement>(null)
  const opened = extent === 'opened'
  useLayoutEffect(() => {
    if (opened) return
    const element = frame.current!
    const measure = (): void => onExtent(element.scrollHeight > element.clientHeight ? 'cut' : 'fits')
    const sizes = new ResizeObserver(measure)
    sizes.observe(element.firstElementChild!)
    measure()
    return () => sizes.disconnect()
  }, [opened, onExtent])
  return (
    <div className="rounded-lg border border-line bg-raised px-3 py-2">
      <div
        ref={frame}
        className={classes(!opened && 'max-h-44 overflow-hidden', extent === 'cut' && 'mask-b-from-85%')}
      >
        <Text {...item} />
      </div>
      {extent === 'cut' && (
        <Button variant="link" className="mt-1" onClick={() => onExtent('opened')}>
          Show the rest
        </Button>
      )}
    </div>
  )
}
