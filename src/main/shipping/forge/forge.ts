import { MAX_CODE_CHARS } from '../../../shared/following-lines.ts'
import {
  MergeMethod,
  type Check,
  type Discussion,
  type PullRequest,
  type Remark,
  type Ticket,
  type TicketKind,
  type TicketPage,
} from '../../../shared/methods/forge.ts'

export const PAGE_SIZE = 30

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

export type Purpose = 'poll' | 'action'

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
  /** What a repository on this forge is called now. A remote goes on working under an earlier name. */
  currentName: (repository: string) => Promise<string>
  /** An answer for each lookup, in as few requests as the forge allows. A poll may miss an edit to a remark. */
  pullRequests: (lookups: Lookup[], purpose: Purpose) => Promise<(PullRequest | null)[]>
  /** In the conversation. */
  comment: (pull: PullRequest, text: string) => Promise<void>
  reply: (pull: PullRequest, thread: Discussion, text: string) => Promise<void>
  resolve: (thread: Discussion, resolved: boolean) => Promise<void>
  retarget: (pull: PullRequest, base: string) => Promise<void>
  /** Replaces its description. */
  describe: (pull: PullRequest, body: string) => Promise<void>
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

/** Whether a repository that the forge `reported` is the one that a remote calls `written`. */
export async function isSameRepository(
  forge: Pick<Forge, 'currentName'>,
  written: string,
  reported: string | undefined,
): Promise<boolean> {
  if (reported === undefined) return false
  return sameName(reported, written) || sameName(reported, await forge.currentName(written))
}

/** A branch's name may have been used before, so an ended pull request counts only at the branch's own tip. */
export async function pickFor<Candidate>(
  forge: Pick<Forge, 'currentName'>,
  { repository, branch, tip }: Head & { tip: string },
  candidates: Candidate[],
  describe: (candidate: Candidate) => Partial<Head> & { open: boolean; head: string },
): Promise<Candidate | undefined> {
  const named = candidates.filter((each) => describe(each).branch === branch)
  const open = named.filter((each) => describe(each).open)
  const endedAtTip = named.filter((each) => !describe(each).open && describe(each).head === tip)
  for (const each of [...open, ...endedAtTip])
    if (await isSameRepository(forge, repository, describe(each).repository)) return each
  return undefined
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

export function toRemark(user: { login: string } | null, body: string, time: string): Remark {
  return { author: loginOf(user), body, at: Date.parse(time) || 0 }
}

/** Both forges give the diff down to the line that a comment is on. */
export function commentedLine(diffHunk: string): string | null {
  const last = diffHunk.split(/\r?\n/).findLast((line) => /^[-+ ]/.test(line))
  return last?.slice(1, 1 + MAX_CODE_CHARS).replace(/\r$/, '') ?? null
}

export function oldestFirst(discussions: Discussion[]): Discussion[] {
  return discussions.toSorted((a, b) => (a.remarks[0]?.at ?? 0) - (b.remarks[0]?.at ?? 0))
}
