import type { Check, PullRequest, TicketKind } from './methods/forge.ts'
import { count } from './text.ts'

export function checksIn({ checks }: PullRequest, state: Check['state']): Check[] {
  return checks.filter((check) => check.state === state)
}

/** The one thing about a pull request that matters now. */
export interface Standing {
  kind: 'merged' | 'closed' | 'failed' | 'attention' | 'waiting' | 'draft' | 'ready'
  text: string
}

export function standingOf(pull: PullRequest): Standing {
  const [failed, running] = [checksIn(pull, 'failed').length, checksIn(pull, 'running').length]
  if (pull.state === 'merged') return { kind: 'merged', text: 'Merged' }
  if (pull.state === 'closed') return { kind: 'closed', text: 'Closed' }
  if (pull.mergeQueue === 'queued') return { kind: 'waiting', text: 'In the merge queue' }
  if (pull.mergeable === 'conflicts') return { kind: 'attention', text: `Conflicts with ${pull.base}` }
  if (failed > 0) return { kind: 'failed', text: `${count(failed, 'check')} failed` }
  if (pull.reviews.some(({ state }) => state === 'changes-requested'))
    return { kind: 'attention', text: 'Changes requested' }
  if (running > 0) return { kind: 'waiting', text: `${count(running, 'check')} running` }
  if (pull.draft) return { kind: 'draft', text: 'Draft' }
  if (pull.mergeable === 'behind') return { kind: 'attention', text: `Behind ${pull.base}` }
  if (pull.mergeable === 'blocked') return { kind: 'attention', text: `Held by the rules of ${pull.base}` }
  if (pull.mergeable === 'unknown') return { kind: 'waiting', text: 'Checking whether it can merge' }
  return { kind: 'ready', text: 'Ready to merge' }
}

export interface Reference {
  number: number
  /** A link says which it is, and in which repository. */
  link: { kind: TicketKind; repositoryUrl: string } | null
}

/** Reads `12`, `#12`, or a link to an issue or a pull request. */
export function parseReference(text: string): Reference | null {
  const [, bare] = /^#?([1-9]\d{0,8})$/.exec(text.trim()) ?? []
  if (bare) return { number: Number(bare), link: null }
  const [, repositoryUrl, kind, number] =
    /^(https?:\/\/\S+?)\/(issues|pulls?)\/([1-9]\d{0,8})(?:[/?#]\S*)?$/.exec(text.trim()) ?? []
  if (!repositoryUrl) return null
  return { number: Number(number), link: { kind: kind === 'issues' ? 'issue' : 'pull', repositoryUrl } }
}
