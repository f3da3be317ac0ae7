import { create } from 'zustand'

interface FocusRequest {
  /** The file whose editor should take the focus, and the line to show. */
  file?: { worktreeId: string; path: string; line?: number }
  /** The row of the tree that should take it. */
  row?: { worktreeId: string; path: string }
}

/** What is asked for need not be mounted yet. */
export const useFocusRequest = create<FocusRequest>(() => ({}))
