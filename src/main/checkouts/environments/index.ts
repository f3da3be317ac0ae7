export { Environments, startFolder } from './environments.ts'
export { environmentHandlers } from './handlers.ts'
export { runCleanup } from './run-cleanup.ts'
export { attachmentsFolder, terminalHandlers } from './shell-handlers.ts'
