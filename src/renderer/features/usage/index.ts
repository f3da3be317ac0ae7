export { UsagePage } from './usage-page.tsx'
export { formatTokens, UsageTable } from './usage-table.tsx'
