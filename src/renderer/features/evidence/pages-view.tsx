import { CircleX, ImageOff } from 'lucide-react'
import type { ReactNode } from 'react'
import { describePage } from '../../../shared/evidence.ts'
import type { PageComparison } from '../../../shared/methods/evidence.ts'
import { revealed } from '../../../shared/text.ts'
import { useHost } from '../../host/queries.ts'
import { Dialog, showDialog } from '../../ui/dialog.tsx'

interface PictureProps {
  worktreeId: string
  picture: string | null | undefined
  label: string
  /** Why there is none. */
  missing?: string
}

const FRAME = 'aspect-[16/10] w-full overflow-hidden rounded-md border border-line'

function enlarge(label: string, source: string): Promise<void> {
  return showDialog(() => (
    <Dialog wide="widest" title={label} leave="Close" actions={null}>
      <img alt={label} src={source} className="min-h-0 rounded-md border border-line object-contain" />
    </Dialog>
  ))
}

function Picture({ worktreeId, picture, label, missing }: PictureProps): ReactNode {
  const { data, error } = useHost('pictures.get', picture ? { worktreeId, picture } : null)
  const source = data && `data:image/png;base64,${data}`
  return (
    <figure className="flex min-w-0 flex-col gap-1">
      <figcaption className="truncate text-xs text-muted">{label}</figcaption>
      {source ? (
        <button
          type="button"
          title="Enlarge"
          className={`${FRAME} cursor-zoom-in`}
          onClick={() => void enlarge(label, source)}
        >
          <img alt={label} src={source} className="size-full" />
        </button>
      ) : (
        <div
          className={`${FRAME} flex flex-col items-center justify-center gap-1 bg-raised p-2 text-center text-xs text-muted`}
        >
          {(!picture || error) && (
            <>
              <ImageOff />
              <span className="line-clamp-4 wrap-anywhere">{error?.message ?? missing}</span>
            </>
          )}
        </div>
      )}
    </figure>
  )
}

/** Each page on the base and on the branch, side by side, with their difference. */
export function PagesView({
  worktreeId,
  base,
  pages,
}: {
  worktreeId: string
  base: string
  pages: PageComparison[]
}): ReactNode {
  return pages.map((page) => (
    <section
      key={`${page.app} ${page.path}`}
      aria-label={`${page.app} at ${page.path}`}
      className="flex flex-col gap-2.5 p-3.5"
    >
      <h3 className="wrap-anywhere">
        <span className="font-semibold">
          {page.app} at <code className="text-xs">{page.path}</code>
        </span>{' '}
        <span className={page.fault ? 'text-attention' : 'text-muted'}>{describePage(page)}</span>
      </h3>
      <div className="grid grid-cols-2 gap-2.5">
        <Picture
          worktreeId={worktreeId}
          picture={page.base.picture}
          label={`On ${base}`}
          missing={page.base.errors[0]}
        />
        <Picture
          worktreeId={worktreeId}
          picture={page.branch.picture}
          label="On this branch"
          missing="It did not load."
        />
        {page.difference && (
          <Picture worktreeId={worktreeId} picture={page.difference.picture} label="What differs, in red" />
        )}
        {page.newErrors.length > 0 && (
          <div className="flex min-w-0 flex-col gap-1">
            <h4 className="text-xs text-muted">New errors</h4>
            <ul className="flex flex-col gap-1.5">
              {page.newErrors.map((error) => (
                <li key={error} className="flex gap-1.5">
                  <CircleX className="mt-0.5 text-failed" />
                  <pre className="min-w-0 text-xs whitespace-pre-wrap wrap-anywhere select-text">
                    {revealed(error)}
                  </pre>
                </li>
              ))}
            </ul>
          </div>
        )}
      </div>
    </section>
  ))
}
