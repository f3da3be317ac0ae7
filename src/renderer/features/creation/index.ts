export { createWorktree } from './create-worktree.ts'
export { openNewWorktree } from './new-worktree-dialog.tsx'
export { ProposedSetup, useProposedSetup } from './proposed-setup.tsx'
