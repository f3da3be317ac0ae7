import { SpinneyError } from '../../../shared/errors.ts'
import type { Ticket, TicketKind, TicketPage } from '../../../shared/methods/forge.ts'
import type { NewWorktree, Source } from '../../../shared/methods/worktrees.ts'
import { parseReference, type Reference } from '../../../shared/pull-requests.ts'
import { oneLine } from '../../../shared/quoting.ts'
import { isOn, parseAddress } from './address.ts'
import { isSameRepository, type Forge } from './forge.ts'
import type { Forges, Hosting } from './forges.ts'
import { ticketTask } from './messages.ts'

const NOUNS = { issue: 'an issue', pull: 'a pull request' }

/** What a worktree that starts from an issue or a pull request is made of. */
export interface Start {
  ticket: Ticket
  task: string
  /** Of a pull request. `remote` has its head under `refs/pull/`; `pushTo` is where its branch lives. */
  pull: { remote: string; base: string; branch: string; pushTo: string | null; fork: Source['fork'] } | null
}

async function readTicket(
  { forge, name, url }: Hosting & { forge: Forge },
  { number, link }: Reference,
): ReturnType<Forge['ticket']> {
  const address = link && parseAddress(link.repositoryUrl)
  if (link && !(address && isOn(url, address) && (await isSameRepository(forge, name, address.repository))))
    throw new SpinneyError(
      'other-repository',
      `That link is not to ${name}.`,
      'Open the project that it belongs to.',
    )
  return forge.ticket(number)
}

async function remoteOf(
  { forge, repositories }: Hosting & { forge: Forge },
  repository: string | undefined,
): Promise<string | undefined> {
  for (const [remote, name] of repositories)
    if (await isSameRepository(forge, name, repository)) return remote
  return undefined
}

export async function searchTickets(
  forges: Forges,
  projectId: string,
  kind: TicketKind,
  query: string,
  page: number,
): Promise<TicketPage> {
  const hosting = await forges.require(projectId)
  const reference = parseReference(query)
  if (!reference) return hosting.forge.search(kind, query.trim(), page)
  const { body, ...ticket } = await readTicket(hosting, reference)
  return { tickets: [ticket], more: false }
}

/** Null if the request names neither. */
export async function findStart(
  forges: Forges,
  { projectId, issue, pr, task, trustFork }: NewWorktree,
): Promise<Start | null> {
  const named = issue ?? pr
  if (named === undefined) return null
  const reference = parseReference(String(named))
  if (!reference || (issue !== undefined && pr !== undefined))
    throw new SpinneyError(
      'invalid-input',
      'Name one issue or one pull request.',
      'Give its number or its link.',
    )
  const hosting = await forges.require(projectId)
  const found = await readTicket(hosting, reference)
  if (found.kind !== (issue === undefined ? 'pull' : 'issue'))
    throw new SpinneyError(
      'wrong-kind',
      `#${found.number} is ${NOUNS[found.kind]}.`,
      `Use --${found.kind === 'pull' ? 'pr' : 'issue'}.`,
    )
  const start = {
    ticket: { ...found, title: oneLine(found.title) },
    task: ticketTask(found, await hosting.forge.remarks(found.number), task),
  }
  if (found.kind === 'issue') return { ...start, pull: null }

  const { base, branch, repository } = await hosting.forge.origin(found.number)
  const ownRemote = await remoteOf(hosting, repository?.name)
  const forkUrl = repository && (hosting.overSsh ? repository.sshUrl : repository.httpUrl)
  // Git would run a program for some kinds of address.
  const pushTo = ownRemote ?? (forkUrl && parseAddress(forkUrl) ? forkUrl : null)
  const fork = ownRemote
    ? null
    : { repository: repository?.name ?? 'a deleted repository', trusted: trustFork === true }
  return { ...start, pull: { remote: hosting.remote, base, branch, pushTo, fork } }
}
