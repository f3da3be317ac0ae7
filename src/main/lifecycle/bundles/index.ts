export { acrossMembers } from './across.ts'
export { appsAcrossMembers } from './apps.ts'
export { memberHandlers } from './handlers.ts'
export { followLeaving } from './leaving.ts'
