import { plainText } from '../shared/text.ts'
import type { Context } from './context.ts'
import { aimed, safe } from './format.ts'
import { ask } from './prompt.ts'

/** Runs a call that may wait for the user's word on a key. On a terminal it asks there; otherwise it says where to answer. */
export async function withSecretQuestions<Result>(
  context: Context,
  isOurs: (worktreeId: string) => boolean,
  work: () => Promise<Result>,
): Promise<Result> {
  const done = new AbortController()
  const seen = new Set<string>()
  let asking = Promise.resolve()

  async function askWhatWaits(): Promise<void> {
    for (const { id, kind, worktreeId, agentId, title, detail, note, choices } of await context.call(
      'inbox.list',
      {},
    )) {
      if (kind !== 'secret' || agentId || !isOurs(worktreeId) || seen.has(id)) continue
      seen.add(id)
      const ids = choices.map((choice) => choice.id)
      process.stderr.write(`${safe(title)}\n    ${plainText(detail)}\n${note}\n`)
      let choice = ''
      if (!context.interactive)
        process.stderr.write(aimed(`Answer in Spinney, or with: spinney answer ${id} ${ids.join('|')}\n`))
      else while (!ids.includes(choice)) choice = await ask(`${ids.join(', ')}? `, done.signal)
      if (choice) await context.call('inbox.answer', { id, choice })
    }
  }

  // An agent may not read the inbox, and an item may be answered elsewhere: neither is this call's failure.
  context
    .call(
      'host.events',
      {},
      {
        signal: done.signal,
        onItem(event) {
          if (event.type === 'changed' && event.topic === 'inbox')
            asking = asking.then(askWhatWaits).catch(() => {})
        },
      },
    )
    .catch(() => {})
  return work().finally(() => done.abort())
}
