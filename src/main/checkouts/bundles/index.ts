export { MAX_INSTRUCTIONS_BYTES, tidyFolder, writeInstructions } from './folder.ts'
export { refuseAlikeNames } from './names.ts'
export { setHandlers } from './sets.ts'
