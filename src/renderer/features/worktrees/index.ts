export { decodeDraft, draftKey, draftPaths, encodeDraft, type Draft } from './file-drafts.ts'
export { hasFiles, useLinkedWorktrees, useSummary } from './use-worktrees.ts'
