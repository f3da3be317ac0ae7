export { machinesHandlers } from './handlers.ts'
export { Lending } from './lending.ts'
export { Machines } from './machines.ts'
