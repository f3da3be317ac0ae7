import { lazy, Suspense, type ReactNode } from 'react'

/** The parser is large, and most windows never need it. */
const Rendered = lazy(() => import('./rendered-markdown.tsx'))

export function Markdown({ text }: { text: string }): ReactNode {
  return (
    <div className="markdown wrap-anywhere select-text">
      <Suspense fallback={<p className="whitespace-pre-wrap">{text}</p>}>
        <Rendered text={text} />
      </Suspense>
    </div>
  )
}
