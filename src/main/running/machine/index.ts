export { diagnose } from './doctor.ts'
export { machineHandlers } from './handlers.ts'
export { heavyHandlers } from './heavy-commands.ts'
