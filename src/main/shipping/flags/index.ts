export { isMigration, namesDependencies } from './file-kinds.ts'
export { examineDiff, type DiffFindings } from './flags.ts'
