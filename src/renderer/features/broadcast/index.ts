export { openBroadcast } from './broadcast-dialog.tsx'
