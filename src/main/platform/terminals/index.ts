export { TerminalSizes } from './sizes.ts'
export { Terminals, terminalTag } from './terminals.ts'
