export { contentOf } from './content.ts'
export { DeletedFiles } from './deleted-files.ts'
export { fileHandlers } from './handlers.ts'
export { resolveInside } from './inside.ts'
