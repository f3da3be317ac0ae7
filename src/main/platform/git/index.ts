export { advanceBranch } from './advance-branch.ts'
export { detectBase, findBranch, readBase, type Base } from './base.ts'
export { changeDigest, changedSinceShown, commitDigest, digestOf, stampOf } from './change-digest.ts'
export { changedPaths, type PathChange } from './changed-paths.ts'
export { changedTexts, type ChangedText } from './changed-texts.ts'
export { isClutter } from './clutter.ts'
export {
  addAll,
  amendCommit,
  commitChanges,
  commitFilesOnDisk,
  commitTree,
  refuseConflicts,
  runCommit,
} from './commit.ts'
export { commitFromCopy, finishCommits, hasUnfinishedCommit } from './commit-index.ts'
export { markersIn, refuseConflictMarkers } from './conflict-markers.ts'
export { diffFiles, diffPatch, type DiffEntry } from './diff.ts'
export { withinChanges } from './enclosing-changes.ts'
export { baseRemotes, FETCH, Fetcher, fetchFailure, OVER_NETWORK, unreachable } from './fetch.ts'
export { readFilesState, watchingFiles, type FilesState } from './files-state.ts'
export { checkoutOf, gitDirOf } from './git-dir.ts'
export { HeldGit } from './held.ts'
export { ignoredAmong, listIgnored } from './ignored-paths.ts'
export { GITLINK, readIndex, unwatchedPaths, type IndexEntry } from './index-entries.ts'
export { ownCommits, readLog } from './log.ts'
export { mergeOver, mergeTrees, type MergedTree } from './merge-tree.ts'
export { operationInProgress, type Operation } from './operation.ts'
export {
  occupiedPaths,
  refuseOverwriting,
  refuseOverwritingByCommits,
  refuseOverwritingByMerge,
  refuseOverwritingByRebase,
  refuseOverwritingByRest,
} from './overwriting.ts'
export { keepingModes, strippedByFilter } from './beyond-trees.ts'
export { branchUnderRebase, readRebaseState, setBranchUnderRebase } from './rebase-state.ts'
export { runOnPaths } from './pathspec.ts'
export { GitProcesses } from './processes.ts'
export {
  deleteBranch,
  divergence,
  HEADS,
  isAncestor,
  listRefs,
  listRemotes,
  mergeBase,
  resolveCommit,
  splitRef,
  treeOf,
  type Ref,
} from './refs.ts'
export { relinkWorktree } from './relink.ts'
export { readRemotes, type Remotes } from './remotes.ts'
export { removeWorktree } from './remove-worktree.ts'
export { Git, gitMessage, type GitResult } from './runner.ts'
export { lightSnapshotTree, privateCommit, snapshotTree, withIndexCopy } from './snapshot.ts'
export { setIndexEntries, stagedChanges } from './staged-changes.ts'
export { conflictsIn, readStatus, type StatusEntry } from './status.ts'
export { catchUpSubmodules } from './submodules.ts'
export { editTree, replayChange, resetPaths, rewriteFiles } from './trees.ts'
export { checkGitVersion, OLDEST_GIT } from './version.ts'
export { listGitWorktrees, type GitWorktree } from './worktree-list.ts'
export { renamedTo } from './renamed-branch.ts'
export { onceHeld, pastTips } from './once-held.ts'
