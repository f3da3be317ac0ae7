export { decodeDraft, draftKey, draftPaths, encodeDraft, type Draft } from './file-drafts.ts'
export {
  useHasChecks,
  useMembers,
  useOfEach,
  useSetups,
  useShownMember,
  useTaskSummary,
  useUnready,
  useWaitingComments,
} from './use-members.ts'
export { hasFiles, useLinkedWorktrees, useSummary } from './use-worktrees.ts'
