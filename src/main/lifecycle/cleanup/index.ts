export { Deletion } from './deletion.ts'
export { cleanupHandlers } from './handlers.ts'
export { keepDrafts, tidyAfter } from './tidy-after.ts'
export { Trash } from './trash.ts'
