import {
  parseDiffFromFile,
  VirtualizedFileDiff,
  type DiffLineAnnotation,
  type SelectedLineRange,
} from '@pierre/diffs'
import { FileDiff, Virtualizer, type FileDiffProps } from '@pierre/diffs/react'
import { useEffect, useMemo, useRef, useState, type ReactNode } from 'react'
import { linesOf, MAX_CODE_CHARS } from '../../../shared/following-lines.ts'
import type { Hunk, Side } from '../../../shared/methods/review.ts'
import { boardKey, readView, saveView, useView } from '../../host/views.ts'
import { onKeys } from '../../ui/keys.ts'
import { useLatest } from '../../ui/use-latest.ts'
import { useTheme } from '../settings/index.ts'
import { lineOnDisk, rowsOf, sameSpot, TOP, type Spot } from './diff-lines.ts'
import { CommentEditor, CommentNote, HunkBar, ThreadNote, type Draft } from './diff-notes.tsx'
import { useDiffRemarks } from './diff-remarks.ts'
import { keepLineToEdit } from './edit-file.ts'
import { discardHunk, toggleHunk } from './review-actions.ts'
import { useCaret } from './use-caret.ts'

/** The diff lives in a shadow root, which takes the window's tokens only this way. */
const TOKENS = `:host {
  --diffs-font-family: var(--mono);
  --diffs-header-font-family: var(--sans);
  --diffs-font-size: 12px;
  --diffs-font-features: 'calt' 0;
  --diffs-bg: var(--card);
  --diffs-addition-color-override: var(--accent);
  --diffs-deletion-color-override: var(--failed);
  --diffs-modified-color-override: var(--working);
  --diffs-bg-selection-override: color-mix(in srgb, var(--working) 25%, var(--canvas));
  --diffs-bg-addition-emphasis-override: color-mix(in srgb, var(--accent) 13%, transparent);
  --diffs-fg-number-override: var(--muted);
  --diffs-bg-separator-override: var(--raised);
  background: var(--card);
}
[data-code] { overflow: hidden; scrollbar-gutter: auto; }`

const SIDES = { before: 'deletions', after: 'additions' } as const
/** Room to keep around the line that the keyboard is on. */
const MARGIN_PX = 60

interface TextDiffProps {
  worktreeId: string
  path: string
  before: string
  after: string
  hunks: Hunk[]
}

/** The library drops a diff's lines while its board is covered, which leaves it blank for a frame on the way back. */
function keepLines(diff: VirtualizedFileDiff<undefined>): void {
  diff.setVisibility = (visible) => {
    if (visible) VirtualizedFileDiff.prototype.setVisibility.call(diff, true)
  }
}

export function TextDiff({ worktreeId, path, before, after, hunks }: TextDiffProps): ReactNode {
  const themeType = useTheme()
  const split = useView('diff-style')[0] === 'split'
  const fileDiff = useMemo(
    () => parseDiffFromFile({ name: path, contents: before }, { name: path, contents: after }),
    [path, before, after],
  )
  const rows = useMemo(() => rowsOf(fileDiff), [fileDiff])
  const lines = useMemo(() => ({ before: linesOf(before), after: linesOf(after) }), [before, after])
  const { comments, threads } = useDiffRemarks(worktreeId, path, lines, rows)
  const [cursor, setCursor] = useState<Spot | null>(null)
  // A half-written comment outlives a change of file or of board.
  const draftKey = boardKey(worktreeId, 'comment', path)
  const [draft, showDraft] = useState<Draft | null>(() => JSON.parse(readView(draftKey) ?? 'null'))
  const frame = useRef<HTMLDivElement>(null)
  const view = useRef<unknown>(null)
  const caret = useCaret(frame)

  function openDraft(opened: Draft): void {
    caret.ask()
    showDraft({ ...opened })
  }
  function write(side: Side, firstLine: number, line: number): void {
    const code = lines[side]
      .slice(firstLine - 1, line)
      .join('\n')
      .slice(0, MAX_CODE_CHARS)
    const { text = '', id } = JSON.parse(readView(draftKey) ?? '{}') as Partial<Draft>
    setCursor({ side, line })
    const moved = { path, side, firstLine, line, code, text, id }
    openDraft(moved)
    if (text) saveView(draftKey, JSON.stringify(moved))
  }
  function closeDraft(): void {
    caret.cancel()
    showDraft(null)
    saveView(draftKey, undefined)
    frame.current?.focus({ preventScroll: true })
  }
  const onRange = useLatest(({ start, end, side, endSide = side }: SelectedLineRange) => {
    const [first, last] = side === endSide ? [Math.min(start, end), Math.max(start, end)] : [end, end]
    write(endSide === 'deletions' ? 'before' : 'after', first, last)
  })
  const options = useMemo<FileDiffProps<undefined, undefined>['options']>(
    () => ({
      theme: { dark: 'github-dark-default', light: 'github-light-high-contrast' },
      themeType,
      diffStyle: split ? 'split' : 'unified',
      diffIndicators: 'classic',
      lineDiffType: 'word-alt',
      overflow: 'wrap',
      disableFileHeader: true,
      unsafeCSS: TOKENS,
      enableLineSelection: true,
      lineHoverHighlight: 'number',
      onLineSelectionEnd: (range) => range && onRange.current(range),
      onPostRender(node, instance) {
        view.current = instance
        if (instance instanceof VirtualizedFileDiff) keepLines(instance)
        // The library leaves these buttons without a name.
        for (const button of node.shadowRoot?.querySelectorAll('[data-expand-button]') ?? [])
          button.ariaLabel = 'Show more lines'
        caret.place()
      },
    }),
    [themeType, split, onRange, caret],
  )

  const draftSpot = draft && (comments.find(({ comment }) => comment.id === draft.id)?.spot ?? draft)
  const annotations = useMemo(() => {
    // The library keys notes by their index, so only the first keeps its caret while hunks come and go.
    const spots = [
      ...(draftSpot ? [draftSpot] : []),
      ...hunks,
      ...[...comments, ...threads].map(({ spot }) => spot),
    ]
    const distinct = spots.filter(
      (spot, index) => spots.findIndex((other) => sameSpot(spot, other)) === index,
    )
    return distinct.map(({ side, line }): DiffLineAnnotation => ({ side: SIDES[side], lineNumber: line }))
  }, [hunks, comments, threads, draftSpot])
  const selected = useMemo(
    () => cursor && { start: cursor.line, end: cursor.line, side: SIDES[cursor.side] },
    [cursor],
  )

  function renderNotes({ side, lineNumber }: DiffLineAnnotation): ReactNode {
    const here: Spot = { side: side === 'deletions' ? 'before' : 'after', line: lineNumber }
    const hunk = hunks.find((each) => sameSpot(each, here))
    return (
      <>
        {threads
          .filter(({ spot }) => sameSpot(spot, here))
          .map(({ thread }) => (
            <ThreadNote
              key={thread.id}
              worktreeId={worktreeId}
              thread={thread}
              showsPlace={sameSpot(here, TOP)}
            />
          ))}
        {comments
          .filter(({ comment, spot }) => sameSpot(spot, here) && comment.id !== draft?.id)
          .map(({ comment }) => (
            <CommentNote
              key={comment.id}
              worktreeId={worktreeId}
              comment={comment}
              showsPlace={sameSpot(here, TOP)}
              onEdit={() => openDraft(comment)}
            />
          ))}
        {draft && sameSpot(here, draftSpot) && (
          <CommentEditor
            key={draft.id}
            worktreeId={worktreeId}
            draft={draft}
            onChange={(text) => saveView(draftKey, JSON.stringify({ ...draft, text }))}
            onClose={closeDraft}
          />
        )}
        {hunk && <HunkBar worktreeId={worktreeId} path={path} hunk={hunk} />}
      </>
    )
  }

  const at = rows.findIndex((row) => sameSpot(row, cursor))
  function moveTo(spot: Spot | undefined): void {
    if (!spot) return
    setCursor(spot)
    const scroller = frame.current?.closest('.overflow-y-auto')
    const top =
      view.current instanceof VirtualizedFileDiff
        ? view.current.getLinePosition(spot.line, SIDES[spot.side])?.top
        : undefined
    if (scroller && top !== undefined)
      scroller.scrollTop = Math.min(
        top - MARGIN_PX / 2,
        Math.max(scroller.scrollTop, top + MARGIN_PX - scroller.clientHeight),
      )
  }
  const firstChange = rows.find(({ startsChange }) => startsChange)
  const lineToEdit = lineOnDisk(rows, at < 0 ? rows.findIndex((row) => row === firstChange) : at)
  useEffect(() => keepLineToEdit(worktreeId, path, lineToEdit), [worktreeId, path, lineToEdit])
  const hunk =
    at < 0
      ? undefined
      : (hunks.find((each) => rows.findIndex((row) => sameSpot(row, each)) >= at) ?? hunks.at(-1))
  const keys = onKeys({
    ArrowDown: () => moveTo(rows[at + 1]),
    ArrowUp: () => moveTo(rows[Math.max(0, at - 1)]),
    n: () => moveTo(rows.find(({ startsChange }, index) => startsChange && index > at)),
    p: () => moveTo(rows.findLast(({ startsChange }, index) => startsChange && index < at) ?? firstChange),
    c() {
      const spot = cursor ?? firstChange
      if (!spot) return
      moveTo(spot)
      write(spot.side, spot.line, spot.line)
    },
    s: hunk && (() => toggleHunk(worktreeId, path, hunk)),
    x: hunk && (() => discardHunk(worktreeId, path, hunk)),
  })

  return (
    <Virtualizer className="min-h-0 flex-1 overflow-y-auto select-text">
      <div
        ref={frame}
        data-diff
        role="group"
        aria-label={`Changes in ${path}`}
        tabIndex={0}
        className={cursor ? 'outline-none' : undefined}
        onKeyDown={(event) => (caret.isAwaited() ? event.stopPropagation() : keys(event))}
        onBlur={({ relatedTarget }) => relatedTarget && caret.cancel()}
      >
        <FileDiff
          fileDiff={fileDiff}
          options={options}
          lineAnnotations={annotations}
          renderAnnotation={renderNotes}
          selectedLines={selected}
        />
      </div>
    </Virtualizer>
  )
}
