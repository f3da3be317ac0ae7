export { promptHandlers } from './handlers.ts'
