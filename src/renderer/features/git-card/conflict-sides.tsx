import type { ReactNode } from 'react'
import type { Conflict, ConflictSide, Paused } from '../../../shared/methods/paused.ts'
import { count, formatBytes, listSome } from '../../../shared/text.ts'
import { useHost } from '../../host/queries.ts'
import { FailureNote } from '../../ui/failure-note.tsx'
import { FilePreview } from '../files-card/index.ts'

/** More would hold up the window. The file itself has the rest. */
const MOST = { places: 100, chars: 20_000 }

function Remark({ children }: { children: ReactNode }): ReactNode {
  return <p className="px-3 py-1.5 text-xs text-muted wrap-anywhere">{children}</p>
}

function Lines({ text }: { text: string }): ReactNode {
  if (!text) return <Remark>No lines</Remark>
  return (
    <>
      <pre className="px-3 py-1.5 font-mono text-xs whitespace-pre-wrap wrap-anywhere">
        {text.slice(0, MOST.chars)}
      </pre>
      {text.length > MOST.chars && <Remark>The rest is too long to show.</Remark>}
    </>
  )
}

function WholeSide({ side, name, path }: { side: ConflictSide; name: string; path: string }): ReactNode {
  if (!side) return <Remark>No such file. Taking this side deletes it.</Remark>
  const { content } = side
  if (content.kind === 'folder')
    return (
      <Remark>{`A folder with ${count(content.files.length, 'file')}: ${listSome(content.files)}`}</Remark>
    )
  const size = 'bytes' in content && formatBytes(content.bytes)
  return (
    <>
      {side.path !== path && <Remark>Named {side.path}</Remark>}
      {content.kind === 'text' && <Lines text={content.text} />}
      {content.kind === 'image' && <FilePreview content={content} label={name} />}
      {content.kind === 'binary' && <Remark>A binary file of {size}</Remark>}
      {content.kind === 'too-large' && <Remark>A file of {size}, too large to show</Remark>}
    </>
  )
}

function Pair({ mine, theirs }: { mine: ReactNode; theirs: ReactNode }): ReactNode {
  return (
    <div className="grid grid-cols-2 divide-x divide-line border-b border-line">
      <div className="min-w-0">{mine}</div>
      <div className="min-w-0">{theirs}</div>
    </div>
  )
}

function SideName({ word, name }: { word: string; name: string }): ReactNode {
  return (
    <p title={name} className="truncate px-3 py-1 text-xs text-muted">
      {word} · <span className="font-semibold text-text">{name}</span>
    </p>
  )
}

interface SidesProps {
  worktreeId: string
  paused: Paused
  conflict: Conflict
}

export function ConflictSides({ worktreeId, paused, conflict: { path } }: SidesProps): ReactNode {
  const { data: sides, error } = useHost('review.conflict', { worktreeId, path })
  if (error || !sides) return <FailureNote className="m-3" failure={error} />
  return (
    <div
      role="group"
      aria-label={`Both sides of ${path}`}
      tabIndex={0}
      className="min-h-16 flex-1 overflow-y-auto select-text"
    >
      <div className="sticky top-0 border-t border-line bg-raised">
        <Pair
          mine={<SideName word="Mine" name={paused.mine} />}
          theirs={<SideName word="Theirs" name={paused.theirs} />}
        />
      </div>
      {'places' in sides ? (
        <>
          {sides.places.slice(0, MOST.places).map(({ line, mine, theirs }) => (
            <div key={line}>
              <p className="border-b border-line px-3 py-0.5 text-[11px] text-muted">Line {line}</p>
              <Pair mine={<Lines text={mine} />} theirs={<Lines text={theirs} />} />
            </div>
          ))}
          <Remark>
            {sides.places.length > MOST.places &&
              `${count(sides.places.length - MOST.places, 'more place')} not shown. `}
            The rest of the file keeps the changes of both sides.
          </Remark>
        </>
      ) : (
        <Pair
          mine={<WholeSide side={sides.mine} name={paused.mine} path={path} />}
          theirs={<WholeSide side={sides.theirs} name={paused.theirs} path={path} />}
        />
      )}
    </div>
  )
}
