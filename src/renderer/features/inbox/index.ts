export { Item } from './inbox-item.tsx'
export { InboxButton, openInbox } from './inbox.tsx'
export { useInbox, useRequestsOf } from './use-inbox.ts'
