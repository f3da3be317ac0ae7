export { ClashView, TellButton } from './clash-view.tsx'
export { ConflictBadge, ConflictNotice } from './conflict-notice.tsx'
export { useClashes, useForecast, useTaskClashes } from './use-forecast.ts'
