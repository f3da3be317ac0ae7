export { diagnose } from './doctor.ts'
export { machineHandlers } from './handlers.ts'
