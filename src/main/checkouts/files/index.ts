export { contentOf } from './content.ts'
export { fileHandlers } from './handlers.ts'
export { resolveInside } from './inside.ts'
