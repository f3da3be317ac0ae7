import {
  MergeMethod,
  type Check,
  type PullRequest,
  type Ticket,
  type TicketKind,
  type TicketPage,
} from '../../../shared/methods/forge.ts'

export const PAGE_SIZE = 30

export interface Remark {
  author: string
  body: string
}

export interface Discussion {
  /** Null for what a review says of the whole change. */
  path: string | null
  line: number | null
  remarks: Remark[]
}

/** A branch in a repository, which is named `owner/name`. */
export interface Head {
  repository: string
  branch: string
}

export interface PullOrigin {
  base: string
  branch: string
  /** Null if the fork was deleted. */
  repository: { name: string; httpUrl: string; sshUrl: string } | null
}

/** A pull request by its number, or that of a branch: an open one, else one that ended at exactly `tip`. */
export type Lookup = { number: number } | (Head & { tip: string })

export interface Opening {
  head: Head
  base: string
  title: string
  body: string
  draft: boolean
}

export interface Merging {
  /** The forge must refuse if the pull request is at any other commit. */
  head: string
  method: MergeMethod
  title?: string
  body?: string
}

/** One repository on one forge. Every failure is a `SpinneyError`. */
export interface Forge {
  login: () => Promise<string>
  search: (kind: TicketKind, query: string, page: number) => Promise<TicketPage>
  ticket: (number: number) => Promise<Ticket & { body: string }>
  remarks: (number: number) => Promise<Remark[]>
  origin: (number: number) => Promise<PullOrigin>
  /** An answer for each lookup, in as few requests as the forge allows. */
  pullRequests: (lookups: Lookup[]) => Promise<(PullRequest | null)[]>
  /** Unresolved comments, and reviews that ask for changes. */
  objections: (number: number) => Promise<Discussion[]>
  log: (check: Check) => Promise<string>
  open: (opening: Opening) => Promise<number>
  markReady: (pull: PullRequest) => Promise<void>
  /** Merges it, or puts it in the merge queue where the base has one. */
  merge: (pull: PullRequest, merging: Merging) => Promise<void>
  isProtected: (branch: string) => Promise<boolean>
}

export function sameName(one: string | undefined, other: string): boolean {
  return one?.toLowerCase() === other.toLowerCase()
}

/** A branch's name may have been used before, so an ended pull request counts only at the branch's own tip. */
export function pickFor<Candidate>(
  { repository, branch, tip }: Head & { tip: string },
  candidates: Candidate[],
  describe: (candidate: Candidate) => Partial<Head> & { open: boolean; head: string },
): Candidate | undefined {
  const own = candidates.filter(
    (each) => describe(each).branch === branch && sameName(describe(each).repository, repository),
  )
  return own.find((each) => describe(each).open) ?? own.find((each) => describe(each).head === tip)
}

export function allowedMethods(allowed: Record<MergeMethod, boolean>, favourite: string): MergeMethod[] {
  return MergeMethod.options
    .filter((method) => allowed[method])
    .sort((a, b) => Number(b === favourite) - Number(a === favourite))
}

export function hasNextPage(linkHeader: string | null | undefined): boolean {
  return linkHeader?.includes('rel="next"') ?? false
}

/** Gitea's REST answers follow GitHub's in these two shapes. */
export interface RestTicket {
  number: number
  title: string
  html_url: string
  user: { login: string } | null
  pull_request?: unknown
}

export interface RestPull {
  base: { ref: string }
  head: { ref: string; sha: string; repo: { full_name: string; clone_url: string; ssh_url: string } | null }
}

export function toTicket({ number, title, html_url, user, pull_request }: RestTicket): Ticket {
  return { kind: pull_request ? 'pull' : 'issue', number, title, author: loginOf(user), url: html_url }
}

export function toOrigin({ base, head: { ref, repo } }: RestPull): PullOrigin {
  return {
    base: base.ref,
    branch: ref,
    repository: repo && { name: repo.full_name, httpUrl: repo.clone_url, sshUrl: repo.ssh_url },
  }
}

/** Both forges call a deleted account so. */
export function loginOf(user: { login: string } | null): string {
  return user?.login ?? 'ghost'
}
