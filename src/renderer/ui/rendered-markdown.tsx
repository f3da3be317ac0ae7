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

interface Block {
  type: string
  value?: string
  children?: Block[]
  position?: { start: { offset?: number }; end: { offset?: number } }
}

/** Markdown shows nothing of a link's or a footnote's definition, which is how it hides comments. */
function definitionsAsWritten(): (block: Block, file: object) => void {
  return function show(block: Block, file: object): void {
    const { type, position, children = [] } = block
    if (type !== 'definition' && type !== 'footnoteDefinition')
      return children.forEach((child) => show(child, file))
    block.type = 'code'
    block.value = String(file).slice(position?.start.offset, position?.end.offset)
  }
}

export default function RenderedMarkdown({ text }: { text: string }): ReactNode {
  return (
    <ReactMarkdown
      remarkPlugins={[remarkGfm, definitionsAsWritten]}
      components={COMPONENTS}
      urlTransform={(url) => url}
    >
      {text}
    </ReactMarkdown>
  )
}
