import { lazy, Suspense, type ReactNode } from 'react'
import { revealed } from '../../shared/text.ts'

/** The parser is large, and most windows never need it. */
const Rendered = lazy(() => import('./rendered-markdown.tsx'))

export function Markdown({ text: written }: { text: string }): ReactNode {
  const text = revealed(written)
  return (
    <div className="markdown wrap-anywhere select-text">
      <Suspense fallback={<p className="whitespace-pre-wrap">{text}</p>}>
        <Rendered text={text} />
      </Suspense>
    </div>
  )
}
