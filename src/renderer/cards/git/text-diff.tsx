import { MultiFileDiff, Virtualizer } from '@pierre/diffs/react'
import { useMemo, type ReactNode } from 'react'
import { useTheme } from '../../shell/theme.ts'

/** The diff lives in a shadow root, which takes the window's tokens only this way. */
const TOKENS = `:host {
  --diffs-font-family: var(--mono);
  --diffs-header-font-family: var(--sans);
  --diffs-font-size: 12px;
  --diffs-font-features: 'calt' 0;
  --diffs-bg: var(--card);
  --diffs-addition-color-override: var(--accent);
  --diffs-deletion-color-override: var(--failed);
  --diffs-fg-number-override: var(--muted);
  --diffs-bg-separator-override: var(--raised);
  background: var(--card);
}
[data-code] { overflow: hidden; scrollbar-gutter: auto; }`

export function TextDiff({
  path,
  before,
  after,
}: {
  path: string
  before: string
  after: string
}): ReactNode {
  const themeType = useTheme()
  const oldFile = useMemo(() => ({ name: path, contents: before }), [path, before])
  const newFile = useMemo(() => ({ name: path, contents: after }), [path, after])
  const options = useMemo(
    () =>
      ({
        theme: { dark: 'github-dark-default', light: 'github-light-high-contrast' },
        themeType,
        diffStyle: 'unified',
        diffIndicators: 'classic',
        overflow: 'wrap',
        disableFileHeader: true,
        unsafeCSS: TOKENS,
      }) as const,
    [themeType],
  )
  return (
    <Virtualizer className="min-h-0 flex-1 overflow-y-auto select-text">
      <div role="group" aria-label={`Changes in ${path}`} tabIndex={0}>
        <MultiFileDiff oldFile={oldFile} newFile={newFile} options={options} />
      </div>
    </Virtualizer>
  )
}
