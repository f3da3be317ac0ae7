// Edits that are not on disk yet. They are saved with the board, so no switch, close or reload loses them.
import { boardKey } from '../../host/views.ts'

export interface Draft {
  text: string
  /** The version of the file that the edits began from. */
  version: string
}

export function draftKey(worktreeId: string, path: string): string {
  return boardKey(worktreeId, 'draft', path)
}

// Not JSON, whose escapes could push the largest file past the size of a saved view.
export function encodeDraft({ version, text }: Draft): string {
  return `${version}\n${text}`
}

export function decodeDraft(saved: string | undefined): Draft | undefined {
  if (!saved) return undefined
  const end = saved.indexOf('\n')
  return { version: saved.slice(0, end), text: saved.slice(end + 1) }
}

export function draftPaths(views: Record<string, string | undefined>, worktreeId: string): string[] {
  const prefix = draftKey(worktreeId, '')
  return Object.keys(views)
    .filter((key) => key.startsWith(prefix) && views[key])
    .map((key) => key.slice(prefix.length))
}
