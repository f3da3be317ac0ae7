export { deleteWorktree } from './delete-worktree.tsx'
export { LookDone } from './look-done.tsx'
export { pickAndRestore } from './recently-deleted.tsx'
export { WorktreeSettings } from './worktree-settings.tsx'
