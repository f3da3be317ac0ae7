import { useEffect, useLayoutEffect, useMemo, useState } from 'react'
import type { Output } from '../../../shared/contract.ts'
import { hasCode, toFailure } from '../../../shared/errors.ts'
import type { Failure } from '../../../shared/failure.ts'
import { useHost } from '../../host/queries.ts'
import { memoryOf } from './editor-memory.ts'
import { isUnsettled, storeEdits, storeOnBase, takeInDisk, useEdits } from './edits.ts'
import { useFocusRequest } from './focus-request.ts'
import { rememberIdentity, useFollowRenames } from './renames.ts'
import { saveDeletedFile, saveDraft, useIsSaving } from './saving.ts'
import { formatOf, toEditorText, toFileText } from './text-format.ts'
import { useWatch } from './use-watch.ts'

export interface OpenFile {
  /** As it was last read. */
  file: Output<'files.read'> | undefined
  /** For the editor: the draft, or else the file. */
  text: string | undefined
  /** The text on disk, while it overlaps the draft. */
  overlapping: string | undefined
  hasDraft: boolean
  isDeleted: boolean
  isSaving: boolean
  canSave: boolean
  failure: Failure | Error | null
  edit: (text: string) => void
  /** Accepts the draft as it is, as the outcome of an overlap. */
  settle: () => void
  save: () => void
}

/** A file and its draft, kept in step with the disk. */
export function useOpenFile(worktreeId: string, path: string): OpenFile {
  const place = useMemo(() => ({ worktreeId, path }), [worktreeId, path])
  const { data: file, error } = useHost('files.read', place)
  const edits = useEdits(place)
  const isSaving = useIsSaving(place)
  const mayBeRenamed = useFollowRenames(place)
  const [saveFailure, setSaveFailure] = useState<Failure | null>(null)
  useWatch(worktreeId, [path])

  const disk = useMemo(
    () => (file?.content.kind === 'text' ? { version: file.version, text: file.content.text } : undefined),
    [file],
  )
  // After a failed read, `disk` is only what was once there.
  const isBehind = !error && edits !== undefined && edits.base?.version !== disk?.version
  // Before the paint, so that no key is pressed on a text that is out of date.
  useLayoutEffect(() => {
    if (!disk || !isBehind || isSaving) return
    takeInDisk(place, disk)
    // An overlap puts another view in the editor's place.
    if (memoryOf(place).view?.hasFocus) useFocusRequest.setState({ file: place })
  }, [place, disk, isBehind, isSaving])
  useEffect(() => file && rememberIdentity(place, file.identity), [place, file])

  const isMissing = hasCode(error, 'file-not-found')
  const isDeleted = isMissing && !mayBeRenamed
  const base = edits ? edits.base : disk
  const fileText = edits?.draft.text ?? disk?.text
  const format = formatOf(base?.text ?? fileText ?? '')
  const overlaps = edits !== undefined && isUnsettled(edits) && disk !== undefined && !isDeleted
  const canSave = isDeleted ? fileText !== undefined : edits !== undefined && disk !== undefined && !overlaps

  return {
    file,
    text: fileText === undefined ? undefined : toEditorText(fileText, format),
    overlapping: overlaps && base ? toEditorText(base.text, format) : undefined,
    hasDraft: edits !== undefined,
    isDeleted,
    isSaving,
    canSave,
    failure: (overlaps ? null : saveFailure) ?? (isMissing ? null : error),
    edit(edited) {
      const text = toFileText(edited, format)
      const version = edits?.draft.version ?? base?.version ?? ''
      // Amid a save the base is about to change, so going back to it is an edit too.
      const isUnchanged = text === base?.text && !isSaving && !overlaps
      storeEdits(place, isUnchanged ? undefined : { draft: { version, text }, base })
      setSaveFailure(null)
    },
    settle() {
      if (edits?.base) storeOnBase(place, edits.draft.text, edits.base)
      setSaveFailure(null)
    },
    save() {
      if (!canSave || (isDeleted && isSaving)) return
      setSaveFailure(null)
      const saving = isDeleted ? saveDeletedFile(place, fileText ?? '') : saveDraft(place)
      saving.catch((failure: unknown) => setSaveFailure(toFailure(failure)))
    },
  }
}
