import type { Handlers } from '../../../shared/method.ts'
import type { secondOpinionMethods } from '../../../shared/methods/second-opinion.ts'
import type { SecondOpinions } from './opinions.ts'

export function opinionHandlers(opinions: SecondOpinions): Handlers<typeof secondOpinionMethods> {
  return {
    'opinions.ask': ({ worktreeId, ...choice }) => opinions.ask(worktreeId, choice),
    'opinions.get': ({ worktreeId }) => opinions.of(worktreeId) ?? null,
    'opinions.wait': ({ worktreeId }, { signal, emit }) => opinions.wait(worktreeId, signal, emit),
    'opinions.cancel': ({ worktreeId }) => opinions.cancel(worktreeId),
    'opinions.submit': ({ worktreeId, ...review }, { caller }) => opinions.submit(worktreeId, caller, review),
  }
}
