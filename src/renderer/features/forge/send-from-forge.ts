import { call } from '../../host/client.ts'
import { sendToAgent } from '../agents/index.ts'
import { openDiscussions } from './discussions-dialog.tsx'

/** Others wrote the reviews, so the user reads them and chooses first. */
export function sendFromForge(worktreeId: string, what: 'checks' | 'reviews'): Promise<void> {
  if (what === 'reviews') return openDiscussions(worktreeId)
  return sendToAgent(worktreeId, 'the failing checks', () => call('forge.send', { worktreeId, what }))
}
