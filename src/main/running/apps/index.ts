export { Apps } from './apps.ts'
export { appHandlers } from './handlers.ts'
