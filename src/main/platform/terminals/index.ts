export { Terminals, terminalTag } from './terminals.ts'
