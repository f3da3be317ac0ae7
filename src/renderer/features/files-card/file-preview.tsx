import { FileQuestion } from 'lucide-react'
import type { ReactNode } from 'react'
import type { FileContent } from '../../../shared/methods/files.ts'
import { formatBytes } from '../../../shared/text.ts'
import { Empty } from '../../ui/empty.tsx'

/** A file that is not text. */
export function FilePreview({
  content,
  label,
}: {
  content: Exclude<FileContent, { kind: 'text' }>
  label: string
}): ReactNode {
  if (content.kind !== 'image') {
    return (
      <Empty
        icon={FileQuestion}
        title={content.kind === 'binary' ? 'Binary file' : 'Too large to show'}
        hint={`${label} · ${formatBytes(content.bytes)}`}
      />
    )
  }
  return (
    <figure className="flex min-h-0 min-w-0 flex-1 flex-col items-center justify-center gap-2 p-4">
      <img
        alt={label}
        src={content.dataUrl}
        className="min-h-0 max-w-full bg-[repeating-conic-gradient(var(--line)_0_25%,transparent_0_50%)] bg-size-[16px_16px] object-contain"
      />
      <figcaption className="text-xs text-muted">
        {label} · {formatBytes(content.bytes)}
      </figcaption>
    </figure>
  )
}
