import {
  CircleCheck,
  CircleMinus,
  CircleX,
  GitMerge,
  GitPullRequestArrow,
  GitPullRequestClosed,
  GitPullRequestDraft,
  LoaderCircle,
  TriangleAlert,
} from 'lucide-react'
import type { Check, PullRequest } from '../../../shared/methods/forge.ts'
import { standingOf, type Standing } from '../../../shared/pull-requests.ts'
import type { Status } from '../../ui/status.tsx'

const LOOKS: Record<Standing['kind'], Omit<Status, 'word'>> = {
  merged: { icon: GitMerge, tone: 'merged' },
  closed: { icon: GitPullRequestClosed, tone: 'muted' },
  failed: { icon: CircleX, tone: 'failed' },
  attention: { icon: TriangleAlert, tone: 'attention' },
  waiting: { icon: LoaderCircle, tone: 'working', spins: true },
  draft: { icon: GitPullRequestDraft, tone: 'muted' },
  ready: { icon: GitPullRequestArrow, tone: 'good' },
}

export const CHECK_STATUS: Record<Check['state'], Status> = {
  failed: { ...LOOKS.failed, word: 'Failed' },
  running: { ...LOOKS.waiting, word: 'Running' },
  passed: { icon: CircleCheck, tone: 'good', word: 'Passed' },
  skipped: { icon: CircleMinus, tone: 'muted', word: 'Skipped' },
}

export function pullRequestStatus(pull: PullRequest): Status {
  const { kind, text } = standingOf(pull)
  return { ...LOOKS[kind], word: text }
}
