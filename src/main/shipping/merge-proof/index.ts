export { recordMergedPull } from './merged-pulls.ts'
export { Proofs } from './proofs.ts'
