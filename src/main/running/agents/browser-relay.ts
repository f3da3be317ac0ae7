// The Browser card lives in the app, which may be another process than the host. So the app subscribes to requests.
import { fromFailure, SpinneyError } from '../../../shared/errors.ts'
import type { Handlers } from '../../../shared/method.ts'
import type { browserMethods, BrowserRequest } from '../../../shared/methods/tools.ts'
import { untilAborted } from '../../../shared/peer.ts'
import { abortable, newId } from '../../platform/system/index.ts'

const TIME_LIMIT_MS = 20_000

export function browserHandlers(): Handlers<typeof browserMethods> {
  const apps = new Set<(request: BrowserRequest) => void>()
  const waiting = new Map<string, PromiseWithResolvers<string>>()

  async function askApp(worktreeId: string, want: BrowserRequest['want']): Promise<string> {
    // The newest, since an older one may be behind a dead link.
    const app = [...apps].at(-1)
    if (!app)
      throw new SpinneyError(
        'no-window',
        'Spinney’s window is not open.',
        'Ask the user to open this worktree’s Browser card.',
      )
    const id = newId()
    const reply = Promise.withResolvers<string>()
    const limit = AbortSignal.timeout(TIME_LIMIT_MS)
    waiting.set(id, reply)
    app({ id, worktreeId, want })
    try {
      return await abortable(reply.promise, limit)
    } catch (error) {
      throw limit.aborted
        ? new SpinneyError('no-answer', 'The Browser card did not answer.', 'Try again.')
        : error
    } finally {
      waiting.delete(id)
    }
  }

  return {
    'browser.screenshot': async ({ worktreeId }) => ({ png: await askApp(worktreeId, 'screenshot') }),
    'browser.console': ({ worktreeId }) => askApp(worktreeId, 'console'),
    async 'browser.serve'(_input, { signal, emit }) {
      apps.add(emit)
      await untilAborted(signal)
      apps.delete(emit)
    },
    'browser.reply'({ id, result }) {
      if (typeof result === 'string') waiting.get(id)?.resolve(result)
      else waiting.get(id)?.reject(fromFailure(result))
    },
  }
}
