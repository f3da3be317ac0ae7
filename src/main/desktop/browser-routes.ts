// A Browser card of another machine's worktree has that machine for its `localhost`.
import { session, type Session } from 'electron'
import { BROWSER_PARTITION_PREFIX } from '../../shared/desktop.ts'
import type { HostConnection } from './host-connection.ts'

export async function routeThrough(own: Session, port: number): Promise<void> {
  // Chromium leaves `localhost` out of any proxy, unless it is told not to.
  await own.setProxy({ proxyRules: `socks5://127.0.0.1:${port}`, proxyBypassRules: '<-loopback>' })
}

/** Returns how to route a worktree's card, which must come before its first page. */
export function browserRoutes(host: HostConnection): (worktreeId: string, machine: string) => Promise<void> {
  const routed = new Map<string, string>()
  async function route(worktreeId: string, machine: string): Promise<void> {
    const port = await host.call('machines.proxy', { name: machine })
    await routeThrough(session.fromPartition(BROWSER_PARTITION_PREFIX + worktreeId), port)
    routed.set(worktreeId, machine)
  }
  host.events.on((event) => {
    // The proxies end with their host.
    if (event.type !== 'changed' || event.topic !== 'host') return
    for (const [worktreeId, machine] of routed) route(worktreeId, machine).catch(() => {})
  })
  return route
}
