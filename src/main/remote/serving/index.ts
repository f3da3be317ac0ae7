export { Devices } from './devices.ts'
export { servingHandlers } from './handlers.ts'
export { Serving } from './serving.ts'
