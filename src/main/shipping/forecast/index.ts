export { Forecaster } from './forecast.ts'
export { conflictHandlers } from './handlers.ts'
