// A terminal has one size, and may be shown by several clients. Of those, the one that typed in it last sets the
// size; if none has typed, the one that has shown it longest.
import type { TerminalOutput } from '../../../shared/methods/terminals.ts'
import type { Terminals } from './terminals.ts'

/** Clients come and go with every reload. */
const MOST_REMEMBERED = 20

type SizeItem = Extract<TerminalOutput, { type: 'size' }>
type Size = Pick<SizeItem, 'cols' | 'rows'>

interface Viewer {
  client: string
  tell: (item: SizeItem) => void
  told?: string
}

interface Shown {
  /** The one that has shown it longest comes first. */
  viewers: Viewer[]
  /** The latest comes first. */
  typists: string[]
  wishes: Map<string, Size>
  /** The last resize, and the client whose wish it was. */
  applied?: Size & { client?: string; done: Promise<void> }
}

export class TerminalSizes {
  private readonly terminals: Terminals
  private readonly all = new Map<string, Shown>()

  constructor(terminals: Terminals) {
    this.terminals = terminals
    terminals.changes.on(({ type, terminal }) => type === 'closed' && this.all.delete(terminal.id))
  }

  /** The client counts as showing the terminal while `view` lasts, which begins once the size is settled. */
  async whileShown(id: string, viewer: Viewer, view: () => Promise<void>): Promise<void> {
    const shown = this.of(id)
    const earlier = shown.viewers.findIndex(({ client }) => client === viewer.client)
    shown.viewers.splice(earlier < 0 ? Infinity : earlier, 0, viewer)
    try {
      await this.settle(id, shown)
      await view()
    } finally {
      shown.viewers = shown.viewers.filter((other) => other !== viewer)
      if (!shown.viewers.some(({ client }) => client === viewer.client)) shown.wishes.delete(viewer.client)
      // Nobody waits for it, and the terminal may be gone.
      this.settle(id, shown).catch(() => {})
    }
  }

  /** A caller that names no client always gets its way. */
  resize(id: string, client: string | undefined, size: Size): Promise<void> {
    const shown = this.of(id)
    if (!client) return this.apply(id, shown, size)
    shown.wishes.set(client, size)
    return this.settle(id, shown)
  }

  noteTyping(id: string, client: string): void {
    const shown = this.of(id)
    if (shown.typists[0] === client && shown.applied?.client === client) return
    shown.typists = [...new Set([client, ...shown.typists])].slice(0, MOST_REMEMBERED)
    this.settle(id, shown).catch(() => {})
  }

  private of(id: string): Shown {
    const shown = this.all.get(id) ?? { viewers: [], typists: [], wishes: new Map() }
    if (this.terminals.find(id)) this.all.set(id, shown)
    return shown
  }

  private async settle(id: string, shown: Shown): Promise<void> {
    const showing = shown.viewers.map(({ client }) => client)
    const client = [...shown.typists, ...showing].find(
      (each) => showing.includes(each) && shown.wishes.has(each),
    )
    const wish = client && shown.wishes.get(client)
    if (wish) await this.apply(id, shown, wish, client)
  }

  private async apply(id: string, shown: Shown, { cols, rows }: Size, client?: string): Promise<void> {
    const before = shown.applied
    const isSame = before?.cols === cols && before.rows === rows
    const done = isSame ? before.done : this.terminals.call('resize', { id, cols, rows })
    const applied = { cols, rows, client, done }
    shown.applied = applied
    await done.catch((error: unknown) => {
      if (shown.applied === applied) shown.applied = undefined
      throw error
    })
    for (const viewer of shown.viewers) {
      const item = { type: 'size', cols, rows, isOwn: viewer.client === client } as const
      if (viewer.told !== JSON.stringify(item)) viewer.tell(item)
      viewer.told = JSON.stringify(item)
    }
  }
}
