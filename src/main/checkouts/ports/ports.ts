import { createHash } from 'node:crypto'
import { SpinneyError } from '../../../shared/errors.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { KeyedQueue } from '../../platform/system/index.ts'
import { isPortFree } from './probe.ts'
import { WINDOW_SIZE, windowsIn } from './range.ts'

export interface PortWindow {
  first: number
  count: number
}

interface Lease {
  first: number
  worktreeId: string
  title: string
}

type Tenant = Pick<Worktree, 'id' | 'projectId' | 'branch' | 'title'>

async function isWindowFree(first: number): Promise<boolean> {
  const free = await Promise.all(
    Array.from({ length: WINDOW_SIZE }, (_port, offset) => isPortFree(first + offset)),
  )
  return !free.includes(false)
}

export class Ports {
  private readonly deps: Pick<Foundations, 'store' | 'events' | 'terminals'>
  private readonly queue = new KeyedQueue()

  constructor(deps: Pick<Foundations, 'store' | 'events' | 'terminals'>) {
    this.deps = deps
  }

  windowOf(worktreeId: string): PortWindow | null {
    const lease = this.deps.store.get<Lease>('SELECT first FROM portLeases WHERE worktreeId = ?', worktreeId)
    return lease ? { first: lease.first, count: WINDOW_SIZE } : null
  }

  /** The checkout's window, taken now if it has none. The lease ends with the checkout's row. */
  lease(tenant: Tenant, former?: number): Promise<PortWindow> {
    return this.queue.run('', async () => {
      const known = this.windowOf(tenant.id)
      const first = known?.first ?? (await this.choose(tenant, former))
      this.deps.store.run(
        'REPLACE INTO portLeases VALUES (?, ?, ?, ?)',
        first,
        tenant.id,
        tenant.title,
        Date.now(),
      )
      if (!known) this.deps.events.changed('worktrees')
      return { first, count: WINDOW_SIZE }
    })
  }

  /** A member's apps call the others' ports, whether or not those answer. */
  private runsAnything(worktreeId: string): boolean {
    const { store, terminals } = this.deps
    const sql =
      'SELECT worktreeId FROM members WHERE folder = (SELECT folder FROM members WHERE worktreeId = ?)'
    return [{ worktreeId }, ...store.all<{ worktreeId: string }>(sql, worktreeId)].some((each) =>
      terminals.list(each.worktreeId).some(({ exitCode }) => exitCode === null),
    )
  }

  private async choose(tenant: Tenant, former: number | undefined): Promise<number> {
    const { store, events } = this.deps
    const leases = store.all<Lease>('SELECT * FROM portLeases ORDER BY usedAt')
    const leased = new Set(leases.map(({ first }) => first))
    const choice = createHash('sha256')
      .update(tenant.branch ?? tenant.id)
      .digest()
      .readUInt32BE()
    const windows = windowsIn(process.env.SPINNEY_PORT_RANGE)
    const preferred = former && windows.includes(former) ? windows.indexOf(former) : choice % windows.length
    for (const first of [...windows.slice(preferred), ...windows.slice(0, preferred)]) {
      if (!leased.has(first) && (await isWindowFree(first))) return first
    }
    for (const { first, worktreeId, title } of leases.filter(({ first }) => windows.includes(first))) {
      if (this.runsAnything(worktreeId) || !(await isWindowFree(first))) continue
      const body = `${tenant.title} took the ports of ${title}, which was idle longest. It gets others when it next runs.`
      events.notice('Every port window was leased', body, {
        projectId: tenant.projectId,
        worktreeId: tenant.id,
      })
      return first
    }
    throw new SpinneyError(
      'no-ports',
      `All ${windows.length} port windows are in use.`,
      'Remove a worktree, or close all that runs in one.',
    )
  }
}
