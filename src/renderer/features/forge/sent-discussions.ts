import type { Discussion } from '../../../shared/methods/forge.ts'
import { call } from '../../host/client.ts'
import { boardKey, readView, saveView, useView } from '../../host/views.ts'
import { sendToAgent } from '../agents/index.ts'

const sentKey = (worktreeId: string): string => boardKey(worktreeId, 'sent-discussions')
/** A further remark makes it news again. */
const stampOf = ({ id, remarks }: Discussion): string => `${id}/${remarks.length}`

export function useWasSent(worktreeId: string): (discussion: Discussion) => boolean {
  const stamps = useView(sentKey(worktreeId))[0].split(' ')
  return (discussion) => stamps.includes(stampOf(discussion))
}

export function sendDiscussions(worktreeId: string, chosen: Discussion[]): Promise<void> {
  return sendToAgent(worktreeId, 'the review comments', async () => {
    const delivery = await call('forge.send', {
      worktreeId,
      what: 'reviews',
      discussionIds: chosen.map(({ id }) => id),
    })
    const stamps = new Set([...(readView(sentKey(worktreeId))?.split(' ') ?? []), ...chosen.map(stampOf)])
    saveView(sentKey(worktreeId), [...stamps].join(' '))
    return delivery
  })
}
