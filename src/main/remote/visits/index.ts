export { linkHandlers } from './handlers.ts'
export { MissedNews } from './missed-news.ts'
export { Sessions } from './sessions.ts'
