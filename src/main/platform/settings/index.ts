export {
  draftsOf,
  forgetViews,
  settingsHandlers,
  settingsReader,
  viewsOf,
  type ReadSettings,
} from './settings.ts'
