export {
  ALLOW_OR_DENY,
  APPROVAL_LIMIT_MS,
  Inbox,
  inboxHandlers,
  MARK_AS_SEEN,
  noAnswer,
  type Question,
} from './inbox.ts'
