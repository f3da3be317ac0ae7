export { openNewWorktree } from './new-worktree-dialog.tsx'
