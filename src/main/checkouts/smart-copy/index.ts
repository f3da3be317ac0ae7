export { spareHandlers } from './handlers.ts'
export { isLockfile } from './lockfiles.ts'
export { hasIncludes, SmartCopy, type StagedCopy } from './smart-copy.ts'
export { selectIncludes } from './selection.ts'
