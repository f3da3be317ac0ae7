import { isLoopbackName } from '../../shared/remote.ts'
import { listSome } from '../../shared/text.ts'
import { toast } from '../ui/toast.ts'
import { desktop, here } from './client.ts'
import { HERE } from './places.ts'

/** `localhost` is then not the host's machine. Through `ssh -L` it only looks as if it were. */
export const isBrowserElsewhere = desktop.inBrowser && !isLoopbackName(location.hostname)

/** For an address as the host's machine means it. */
function open(address: string): Promise<void> {
  const url = URL.parse(address)
  if (!url || !isBrowserElsewhere || !isLoopbackName(url.hostname)) return desktop.openLink(address)
  url.hostname = location.hostname
  return desktop.openLink(url.href)
}

/** Opens an address in the user's browser, as that machine means it. With a worktree, its other apps work too. */
export async function openLinkOf(machine: string, address: string, worktreeId?: string): Promise<void> {
  if (machine === HERE || !/^https?:/i.test(address)) return open(address)
  const { url, moved } = await here.call('machines.forward', { name: machine, url: address, worktreeId })
  if (moved.length > 0) {
    const moves = listSome(moved.map(({ there, here: standIn }) => `${there} is at ${standIn}`))
    toast(`A port of ${machine} is taken here`, `So ${moves}. Addresses in its pages are changed to match.`)
  }
  await open(url)
}
