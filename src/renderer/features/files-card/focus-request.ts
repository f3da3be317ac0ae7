import { create } from 'zustand'

/** The file whose editor should take the focus. The editor need not be mounted yet. */
export const useFocusRequest = create<{ file?: { worktreeId: string; path: string } }>(() => ({}))
