export { Item } from './inbox-item.tsx'
export { InboxButton } from './inbox.tsx'
export { useInbox } from './use-inbox.ts'
