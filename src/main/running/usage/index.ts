export { Usage, type UsageRecord } from './usage.ts'
