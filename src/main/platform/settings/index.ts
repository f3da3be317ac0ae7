export { forgetViews, settingsHandlers, settingsReader, type ReadSettings } from './settings.ts'
