export { AppControls } from './app-controls.tsx'
export {
  isRunning,
  ownerOf,
  restartApp,
  servedPort,
  shortName,
  startApps,
  stopApps,
  useApps,
} from './apps.ts'
export { openOutside } from './open-outside.ts'
export { appStatus } from './status.ts'
export { TroubleFooter } from './trouble-footer.tsx'
