import { CircleCheck, CircleDashed, History, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { describePage, gravestFirst } from '../../../shared/evidence.ts'
import type { Dossier, Flag } from '../../../shared/methods/evidence.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { listSome } from '../../../shared/text.ts'
import { Button } from '../../ui/button.tsx'
import { Log } from '../../ui/log.tsx'
import { TONES } from '../../ui/status.tsx'
import { attempt } from '../../ui/toast.ts'
import { ChecksPart } from './checks-part.tsx'
import { Finding, Part } from './parts.tsx'
import { OpinionPart } from './second-opinion.tsx'
import { flagStatus } from './status.ts'
import { runChecks } from './use-evidence.ts'

const GOOD = { icon: CircleCheck, tone: 'good' } as const
const UNKNOWN = { icon: CircleDashed, tone: 'muted' } as const

interface EvidenceProps {
  worktree: Worktree
  dossier: Dossier
  onShowFile: (path: string) => void
  onShowPages: () => void
}

function FlagsPart({ dossier: { flags, unread, deep }, onShowFile, onShowPages }: EvidenceProps): ReactNode {
  if (flags.length + unread.length === 0) return null
  function flagLine(flag: Flag): ReactNode {
    const status = flagStatus(flag)
    const [file] = flag.files
    return (
      <div key={flag.kind} className="flex flex-col gap-1.5">
        <Finding
          status={status}
          note={
            (file || (flag.kind === 'page-broken' && !flag.outdated)) && (
              <Button
                variant="link"
                aria-label={`Show: ${status.word}`}
                onClick={() => (file ? onShowFile(file) : onShowPages())}
              >
                Show
              </Button>
            )
          }
        >
          <span className={`font-medium ${status.tone === 'attention' ? TONES.attention : ''}`}>
            {status.word}
          </span>
          <span className="block text-xs text-muted">{flag.detail}</span>
        </Finding>
        {flag.kind === 'old-tests-fail' && deep?.oldTestsLog && (
          <Finding status={{ icon: History, tone: 'muted' }} details={<Log text={deep.oldTestsLog} />}>
            What the old tests printed
          </Finding>
        )}
      </div>
    )
  }
  return (
    <Part title="To look at">
      {gravestFirst(flags).map(flagLine)}
      {unread.length > 0 && (
        <Finding status={UNKNOWN}>Too large to be read for flags: {listSome(unread, 3)}.</Finding>
      )}
    </Part>
  )
}

function DeepPart({ worktree, dossier: { deep, activity }, onShowPages }: EvidenceProps): ReactNode {
  const run = (): Promise<void> => runChecks(worktree, { deep: true, again: deep?.current })
  return (
    <Part
      title="Deep check"
      actions={
        <Button variant="link" disabled={activity !== null} onClick={() => attempt(run)}>
          {deep?.current ? 'Run again' : 'Run the deep check'}
        </Button>
      }
    >
      {!deep?.current && (
        <Finding status={deep ? { icon: History, tone: 'muted' } : UNKNOWN}>
          <span className="text-muted">
            {deep
              ? 'Out of date: the work has changed since it ran.'
              : 'It tries the new tests without the change and the old tests with it, and compares the pages.'}
          </span>
        </Finding>
      )}
      {deep?.current && deep.flags.length > 0 && deep.notes.length + deep.pages.length === 0 && (
        <p className="text-muted">What it found is listed above.</p>
      )}
      {deep?.current &&
        deep.notes.map(({ text, tone, log }) => (
          <Finding key={text} status={tone === 'good' ? GOOD : UNKNOWN} details={log && <Log text={log} />}>
            {text}
          </Finding>
        ))}
      {deep?.current &&
        deep.pages.map((page) => (
          <Finding
            key={`${page.app} ${page.path}`}
            status={
              page.fault ? { icon: TriangleAlert, tone: 'attention' } : page.difference ? GOOD : UNKNOWN
            }
            note={
              <Button variant="link" aria-label={`Compare ${page.path}`} onClick={onShowPages}>
                Compare
              </Button>
            }
          >
            The page <code className="text-xs">{page.path}</code> {describePage(page)}
          </Finding>
        ))}
    </Part>
  )
}

/** All that Spinney has found out about a worktree's work. */
export function EvidenceView(props: EvidenceProps): ReactNode {
  return (
    <>
      <FlagsPart {...props} />
      <ChecksPart worktree={props.worktree} dossier={props.dossier} />
      <DeepPart {...props} />
      <OpinionPart worktree={props.worktree} tree={props.dossier.tree} />
    </>
  )
}
