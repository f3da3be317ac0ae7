export { openInEditor, worktreeActions } from './actions.tsx'
export { branchLabel, worktreeStatus, type WorktreeStatus } from './status.ts'
