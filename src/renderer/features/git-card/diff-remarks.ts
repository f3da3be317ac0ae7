import { useMemo } from 'react'
import type { Discussion } from '../../../shared/methods/forge.ts'
import type { Comment, Side } from '../../../shared/methods/review.ts'
import { useHost } from '../../host/queries.ts'
import { useDiscussions } from '../forge/index.ts'
import { locate, TOP, type Row, type Spot } from './diff-lines.ts'

interface DiffRemarks {
  /** The user's own, for the agent. */
  comments: { comment: Comment; spot: Spot }[]
  /** From the pull request. */
  threads: { thread: Discussion; spot: Spot }[]
}

/** What has been said about one file, and where in its diff each belongs. */
export function useDiffRemarks(
  worktreeId: string,
  path: string,
  lines: Record<Side, string[]>,
  rows: Row[],
): DiffRemarks {
  const comments = useHost('comments.list', { worktreeId }).data
  const discussions = useDiscussions(worktreeId)
  return useMemo(() => {
    function spotOf({ side, line, code }: NonNullable<Discussion['place']>): Spot {
      if (line === null) return TOP
      return locate({ side, line, firstLine: line, code: code ?? lines[side][line - 1] ?? '' }, lines, rows)
    }
    return {
      comments: (comments ?? [])
        .filter((comment) => comment.path === path)
        .map((comment) => ({ comment, spot: locate(comment, lines, rows) })),
      threads: discussions.flatMap((thread) =>
        thread.place?.path === path ? [{ thread, spot: spotOf(thread.place) }] : [],
      ),
    }
  }, [comments, discussions, path, lines, rows])
}
