import { create } from 'zustand'
import { hasCode } from '../../../shared/errors.ts'
import { call } from '../../host/client.ts'
import { hostQuery, queryClient } from '../../host/queries.ts'
import { draftKey } from '../worktrees/index.ts'
import { isUnsettled, readEdits, storeOnBase, type FilePlace } from './edits.ts'

/** The saves under way, by draft. Meanwhile the disk is not merged in, since what changes there is the save itself. */
const useSaves = create<Record<string, Promise<void> | undefined>>(() => ({}))

export function useIsSaving({ worktreeId, path }: FilePlace): boolean {
  return useSaves((saves) => saves[draftKey(worktreeId, path)] !== undefined)
}

/** Replaces `version` with `text`; with a null version, it makes the file anew. */
async function write(place: FilePlace, text: string, version: string | null): Promise<void> {
  const read = hostQuery('files.read', place)
  try {
    const saved = await (version === null
      ? call('files.create', { ...place, text })
      : call('files.write', { ...place, text, version }))
    // A read that began before the save would bring the old text back.
    await queryClient.cancelQueries(read)
    queryClient.setQueryData(read.queryKey, (before: object | undefined) => ({
      linkedToMain: false,
      ...before,
      ...saved,
      content: { kind: 'text', text },
    }))
    // What was typed meanwhile stays a draft, on top of the new version.
    storeOnBase(place, readEdits(place)?.draft.text ?? text, { version: saved.version, text })
    void queryClient.invalidateQueries(read)
  } catch (error) {
    if (hasCode(error, 'file-changed', 'file-exists')) await queryClient.invalidateQueries(read)
    throw error
  }
}

function inTurn({ worktreeId, path }: FilePlace, work: () => Promise<void>): Promise<void> {
  const key = draftKey(worktreeId, path)
  const earlier = useSaves.getState()[key]
  const save: Promise<void> = (earlier ? earlier.then(work) : work()).finally(() => {
    if (useSaves.getState()[key] === save) useSaves.setState({ [key]: undefined })
  })
  useSaves.setState({ [key]: save })
  return save
}

export function saveDraft(place: FilePlace): Promise<void> {
  return inTurn(place, async () => {
    const edits = readEdits(place)
    if (edits && !isUnsettled(edits)) await write(place, edits.draft.text, edits.draft.version)
  })
}

export function saveDeletedFile(place: FilePlace, text: string): Promise<void> {
  return inTurn(place, () => write(place, text, null))
}
