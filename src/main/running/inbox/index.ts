export { ALLOW_OR_DENY, Inbox, inboxHandlers, type Question } from './inbox.ts'
