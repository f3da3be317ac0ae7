export { mergeHandlers } from './handlers.ts'
export { headMoved, Merges, refuseDiverged, refuseOperation } from './merges.ts'
export { fetchRef, pullRef, push, remoteState, requirePushTarget, targetOn } from './push.ts'
export { Updates, type AfterUpdate } from './updates.ts'
