// What a notification says. It passes through other people's servers and shows on a locked screen, so by default it
// is made of Spinney's own words and of names. No body of a notice, and no title of a question, gets into that.
import { isNews } from '../../../shared/kinds.ts'
import type { Notice } from '../../../shared/methods/host.ts'
import type { InboxItem } from '../../../shared/methods/inbox.ts'
import { fitted } from '../../../shared/quoting.ts'
import { formatRoute, type Route } from '../../../shared/routes.ts'
import type { PushedMessage } from '../../../shared/serving.ts'
import { firstLine, plainText, revealed } from '../../../shared/text.ts'

/** A push message holds 4 kB, and JSON may double the text. */
const MAX_BODY_BYTES = 1200

const DOES: Record<string, string> = {
  permission: 'asks for permission',
  plan: 'has a plan for you to approve',
  question: 'has a question',
  secret: 'asks for a key',
  approval: 'asks for your approval',
  limit: 'has reached its usage limit',
  resuming: 'has reached its usage limit',
  finished: 'is done',
  failed: 'has failed',
}

export interface Message extends PushedMessage {
  /** Work stands still until the user answers. */
  needsUser: boolean
}

const bodyOf = (...parts: string[]): string =>
  fitted(revealed(plainText(parts.filter(Boolean).join('\n').trim())), MAX_BODY_BYTES)

export function aboutItem(item: InboxItem, withDetails: boolean): Message {
  const { id, kind, agent, groupId, worktree, title, detail } = item
  const needsUser = !isNews(item)
  const summary = `${agent ?? (groupId ? 'A group' : 'Spinney')} ${DOES[kind] ?? 'waits for you'}.`
  return {
    title: `${firstLine(worktree, 80)}${needsUser ? ' needs you' : ''}`,
    body: withDetails ? bodyOf(summary, needsUser ? title : '', detail) : bodyOf(summary),
    link: formatRoute({ page: 'inbox', part: id }),
    itemId: id,
    needsUser,
  }
}

function routeFor({ about, projectId, worktreeId }: Notice): Route {
  if (about === 'landing') return { page: 'review', part: worktreeId, projectId }
  return about === 'setup' ? { projectId, worktreeId } : { page: 'inbox' }
}

/** `worktree` is the title of the one that it is about. */
export function aboutNotice(notice: Notice, worktree: string | undefined, withDetails: boolean): Message {
  const { title, body } = notice
  const where = worktree && worktree !== title ? `In “${firstLine(worktree, 80)}”. ` : ''
  return {
    title: firstLine(title, 100),
    body: (withDetails && bodyOf(body)) || `${where}Open Spinney for the details.`,
    link: formatRoute(routeFor(notice)),
    itemId: null,
    needsUser: false,
  }
}

export const TEST_MESSAGE: Message = {
  title: 'A test from Spinney',
  body: 'Notifications reach you here.',
  link: formatRoute({ page: 'inbox' }),
  itemId: null,
  needsUser: false,
}
