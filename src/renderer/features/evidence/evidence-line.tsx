import type { ReactNode } from 'react'
import { checksStateOf } from '../../../shared/evidence.ts'
import type { Evidence } from '../../../shared/methods/evidence.ts'
import { count } from '../../../shared/text.ts'
import { classes } from '../../ui/classes.ts'
import { LineCounts, StatusIcon, TONES } from '../../ui/status.tsx'
import { verdictOf } from './status.ts'

/** That a project has no checks, or that they have not run, is not worth a row's room. */
export function saysSomething(evidence: Evidence): boolean {
  const state = checksStateOf(evidence)
  return (state !== 'none' && state !== 'unchecked') || verdictOf(evidence).tone !== 'muted'
}

export function EvidenceBadge({ evidence }: { evidence: Evidence }): ReactNode {
  const verdict = verdictOf(evidence)
  return (
    <span
      title={[verdict.word, ...verdict.more].join(' · ')}
      className={classes('flex min-w-0 items-center gap-1', TONES[verdict.tone])}
    >
      <StatusIcon status={verdict} className="size-3" />
      <span className="truncate">{verdict.word}</span>
    </span>
  )
}

/** The result and the size, on one line. */
export function EvidenceLine({ evidence }: { evidence: Evidence }): ReactNode {
  const verdict = verdictOf(evidence)
  return (
    <p className="flex min-w-0 flex-1 items-center gap-1.5 text-xs text-muted">
      <StatusIcon status={verdict} />
      <span className="min-w-0 truncate">
        <span className={TONES[verdict.tone]}>{verdict.word}</span>
        {[...verdict.more, count(evidence.changes.files, 'file')].map((word) => ` · ${word}`)}
      </span>
      <LineCounts {...evidence.changes} />
    </p>
  )
}
