export { Environments, startFolder } from './environments.ts'
export { environmentHandlers } from './handlers.ts'
export { runSteps } from './run-steps.ts'
export { attachmentsFolder, terminalHandlers } from './shell-handlers.ts'
