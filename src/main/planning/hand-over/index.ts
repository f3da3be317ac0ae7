export { handOverHandlers } from './hand-over.ts'
