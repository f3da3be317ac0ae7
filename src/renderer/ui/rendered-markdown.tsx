// An agent wrote this text, and the user may approve it. So none of it is hidden, loaded or followed: HTML, and the
// addresses of links and images, are shown as they were written.
import type { ReactNode } from 'react'
import ReactMarkdown, { type Components } from 'react-markdown'
import remarkGfm from 'remark-gfm'

function address(label: ReactNode, url: unknown, title: string | undefined): ReactNode {
  const target = [url === label ? '' : url, title].filter(Boolean).join(' ')
  return (
    <>
      {label}
      {target && <span className="text-muted"> ({target})</span>}
    </>
  )
}

const COMPONENTS: Components = {
  a: ({ children, href, title }) => address(children, href, title),
  img: ({ alt, src, title }) => address(alt, src, title),
  input: ({ checked }) => (checked ? '☑' : '☐'),
  // The page around it has headings of its own.
  ...Object.fromEntries(
    [1, 2, 3, 4, 5, 6].map((level) => [
      `h${level}`,
      ({ children }: { children?: ReactNode }) => <p data-heading={level}>{children}</p>,
    ]),
  ),
}

export default function RenderedMarkdown({ text }: { text: string }): ReactNode {
  return (
    <ReactMarkdown remarkPlugins={[remarkGfm]} components={COMPONENTS} urlTransform={(url) => url}>
      {text}
    </ReactMarkdown>
  )
}
