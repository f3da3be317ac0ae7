export { approvalOf, digestOf } from './approval.ts'
export { commandFor } from './commands.ts'
export { parseDocument, type KeyPath } from './document.ts'
export { leavesRepository } from './fields.ts'
export { setupHandlers } from './handlers.ts'
export { invalidSetup, readSetupText } from './setup-text.ts'
export { EMPTY_CONTENT, EMPTY_SETUP, type Setup } from './setup.ts'
export { Setups } from './setups.ts'
export { ON_WINDOWS, shellVariable, shellWord, within, withVariable } from './shell-text.ts'
export { nearestLine, validate } from './validate.ts'
export {
  appPortVariable,
  expanded,
  memberPart,
  memberPathVariable,
  memberPortVariable,
  namesAbsentMember,
  setupVariables,
  variablePart,
} from './variables.ts'
export { checkContent } from './write-setup.ts'
