export { isUntrustedFork, refuseUntrustedFork } from './forks.ts'
export { CheckoutGate, gitForUnlisted, type Held } from './gate.ts'
export { projectHandlers, worktreeHandlers } from './handlers.ts'
export {
  bundleFolders,
  bundleOf,
  nextPosition,
  projectsBeside,
  saveMember,
  setOrder,
  setReadOnly,
} from './members.ts'
export {
  checkBranchName,
  clashingBranch,
  firstFree,
  folderName,
  isValidBranch,
  suggestBranch,
  titleFrom,
} from './names.ts'
export { branchOf, hasFiles, isPresentMember, present } from './present.ts'
export { isInUntrustedFork, knownCheckouts, newWorktreeId, READY, rowsOf } from './rows.ts'
export { isScratch, newScratchName } from './scratch-folders.ts'
export { Watcher } from './watcher.ts'
export { Worktrees } from './worktrees.ts'
