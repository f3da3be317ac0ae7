// A draft, and the base that it is merged from. Both are in the file's own form, line ends and all.
// - The base is the text on disk that the draft last took in.
// - The draft's version is the one that a save may replace. It follows the base's only while all merges cleanly, or
//   once the user has settled an overlap. So an unsettled draft cannot be saved, and neither can one of which only
//   half was stored.
import { boardKey, readView, saveView, useView } from '../../host/views.ts'
import { toast } from '../../ui/toast.ts'
import { decodeDraft, draftKey, encodeDraft, type Draft } from '../worktrees/index.ts'
import { mergeEdits } from './merge-edits.ts'
import { formatOf, toEditorText, toFileText } from './text-format.ts'

export interface FilePlace {
  worktreeId: string
  path: string
}

export interface Edits {
  draft: Draft
  /** The first release stored none. */
  base: Draft | undefined
}

function baseKey(worktreeId: string, path: string): string {
  return boardKey(worktreeId, 'base', path)
}

function decodeEdits(savedDraft: string | undefined, savedBase: string | undefined): Edits | undefined {
  const draft = decodeDraft(savedDraft)
  return draft && { draft, base: decodeDraft(savedBase) }
}

export function readEdits({ worktreeId, path }: FilePlace): Edits | undefined {
  return decodeEdits(readView(draftKey(worktreeId, path)), readView(baseKey(worktreeId, path)))
}

export function useEdits({ worktreeId, path }: FilePlace): Edits | undefined {
  const [draft] = useView(draftKey(worktreeId, path))
  const [base] = useView(baseKey(worktreeId, path))
  return decodeEdits(draft, base)
}

export function storeEdits({ worktreeId, path }: FilePlace, edits: Edits | undefined): void {
  saveView(draftKey(worktreeId, path), edits && encodeDraft(edits.draft))
  saveView(baseKey(worktreeId, path), edits?.base && encodeDraft(edits.base))
}

export function isUnsettled({ draft, base }: Edits): boolean {
  return base !== undefined && base.version !== draft.version
}

/** Makes `text` a draft that may replace `base`, or no draft if they are the same. */
export function storeOnBase(place: FilePlace, text: string, base: Draft): void {
  storeEdits(place, text === base.text ? undefined : { draft: { version: base.version, text }, base })
}

/** Brings what is on disk into the draft. */
export function takeInDisk(place: FilePlace, disk: Draft): void {
  const edits = readEdits(place)
  if (!edits || edits.base?.version === disk.version) return
  const { draft, base } = edits
  if (!base && draft.version === disk.version) return storeOnBase(place, draft.text, disk)
  const format = formatOf(disk.text)
  // Without a base, nobody can tell whose edit a difference is.
  const { text, overlaps } = base
    ? mergeEdits(base.text, draft.text, disk.text)
    : { text: toFileText(toEditorText(draft.text, format), format), overlaps: true }
  const needsUser = (overlaps || isUnsettled(edits)) && text !== disk.text
  if (needsUser) storeEdits(place, { draft: { version: draft.version, text }, base: disk })
  else storeOnBase(place, text, disk)
}

export function dropEdits(place: FilePlace): void {
  const dropped = readEdits(place)
  storeEdits(place, undefined)
  toast(`Dropped your edits to ${place.path}`, undefined, {
    label: 'Undo',
    run() {
      if (!readEdits(place)) return storeEdits(place, dropped)
      toast(`${place.path} has newer edits`, 'Bringing the dropped ones back would replace them.')
    },
  })
}
