export { settingsHandlers, settingsReader, type ReadSettings } from './settings.ts'
export { draftsOf, draftsOfDevice, forgetViews, forgetViewsOfDevice, keepAsFiles, viewsOf } from './views.ts'
