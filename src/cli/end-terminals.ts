import type { Terminal } from '../shared/methods/terminals.ts'
import { dataFolder } from '../sockets/data-folder.ts'
import { openLink } from '../sockets/link.ts'

/** For when no host can start, as on a full disk. A program that has left its terminal goes on. */
export async function hangUpTerminals(): Promise<void> {
  const link = await openLink(dataFolder(), 'terminals')
  if (!link) return
  try {
    const { terminals } = await new Promise<{ terminals: Terminal[] }>((resolve, reject) => {
      link.call('watch', {}, { onItem: (all) => resolve(all as { terminals: Terminal[] }) }).catch(reject)
    })
    for (const { id } of terminals) await link.call('close', { id })
  } finally {
    link.close()
  }
}
