// An unsaved edit is kept with the plan that it began from, so that an agent's change meanwhile is noticed.
import type { Thread } from '../../../shared/methods/threads.ts'
import { call } from '../../host/client.ts'
import { fetchHost } from '../../host/queries.ts'
import { readView, saveView, useView } from '../../host/views.ts'

interface Draft {
  plan: string
  was: string
}

const keyOf = (threadId: string): string => `plan-draft:${threadId}`
const parse = (saved: string | undefined): Draft | null => (saved ? JSON.parse(saved) : null)
/** A second save that overlapped the first would take it for somebody else's change. */
let lastSave: Promise<unknown> = Promise.resolve()

export function usePlanDraft(threadId: string): [Draft | null, (draft: Draft | null) => void] {
  const [saved, setSaved] = useView(keyOf(threadId))
  return [parse(saved), (draft) => setSaved(draft ? JSON.stringify(draft) : '')]
}

/** Does nothing if there is no edit. Fails with `plan-changed` if the plan is no longer the one that was edited. */
export function savePlanDraft(
  { id: threadId, projectId }: Pick<Thread, 'id' | 'projectId'>,
  worktreeId: string,
  { replace = false } = {},
): Promise<void> {
  async function save(): Promise<void> {
    const draft = parse(readView(keyOf(threadId)))
    if (!draft) return
    const { plan, was } = draft
    await call('threads.writePlan', { worktreeId, threadId, plan, was: replace ? undefined : was })
    await fetchHost('threads.list', { projectId })
    const typedSince = parse(readView(keyOf(threadId)))?.plan ?? plan
    saveView(
      keyOf(threadId),
      typedSince === plan ? undefined : JSON.stringify({ plan: typedSince, was: plan }),
    )
  }
  const saved = lastSave.then(save)
  lastSave = saved.catch(() => {})
  return saved
}
