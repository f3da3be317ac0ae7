export { waitingHandlers } from './handlers.ts'
