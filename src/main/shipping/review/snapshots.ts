// A snapshot is a few trees under one private ref. The ref names a tree, so no log or branch list shows it.
import { z } from 'zod'
import { LeftAlone } from '../../../shared/methods/review.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { encode, type RecordFormat } from '../../platform/store/index.ts'
import { Uncovered } from './uncovered.ts'

type Deps = Foundations & { projects: Projects }

// The first release stored none of the optional fields.
const OpenTurn = z.strictObject({
  agentId: z.string().optional(),
  /** The same for all the members of a task. */
  beganAt: z.number().optional(),
  uncovered: Uncovered.optional(),
  /** The files that the user changed meanwhile. */
  yours: z.array(z.string()).optional(),
  /** Those of them in which the user's lines cannot be told from the agent's. */
  tangled: z.array(z.string()).optional(),
})
const EndedTurn = z.object({
  undone: z.boolean(),
  beganAt: z.number().optional(),
  undoId: z.string().optional(),
  yours: z.array(z.string()).optional(),
  leftAlone: z.array(LeftAlone).optional(),
})
const Undo = z.object({ undoneAt: z.number(), label: z.string() })

export interface Kinds {
  /** A turn that has not ended. `before` has the user's changes since, so only the agent's differ from it. */
  running: { trees: Record<'before', string>; details: z.infer<typeof OpenTurn> }
  /** One that seems to have ended, of an agent that may only be silent. */
  resting: Kinds['running']
  turn: { trees: Record<'before' | 'after', string>; details: z.infer<typeof EndedTurn> }
  /** The files before and after a turn was undone. */
  [undo: `undo-${string}`]: { trees: Record<'before' | 'after', string>; details: z.infer<typeof Undo> }
  /** `start`: where the branch had left its base at the time. */
  seen: { trees: Record<'files', string>; details: { start: string } }
  [discard: `discard-${string}`]: {
    trees: Record<'before' | 'after' | 'staged' | 'stagedAfter', string>
    details: { label: string; paths: string[] }
  }
}

const TREES: RecordFormat<Record<string, string>> = {
  what: 'a snapshot',
  schema: z.record(z.string(), z.string()),
}
const DETAILS: RecordFormat<object> = {
  what: 'a snapshot',
  schema: z.union([
    OpenTurn,
    EndedTurn,
    Undo,
    z.object({ start: z.string() }),
    z.object({ label: z.string(), paths: z.array(z.string()) }),
  ]),
}

const folderOf = (worktreeId: string): string => `refs/spinney/snapshots/${worktreeId}/`

export class Snapshots {
  private readonly deps: Deps

  constructor(deps: Deps) {
    this.deps = deps
  }

  get<Name extends keyof Kinds>({ id }: Pick<Worktree, 'id'>, name: Name): Kinds[Name] | undefined {
    const sql = 'SELECT trees, details FROM snapshots WHERE worktreeId = ? AND name = ?'
    const { store } = this.deps
    const row = store.get<{ trees: string; details: string }>(sql, id, name)
    const [trees, details] = [store.read(TREES, row?.trees), store.read(DETAILS, row?.details)]
    return trees && details && ({ trees, details } as Kinds[Name])
  }

  /** A task has one last turn. A member in which that changed nothing has none, whatever an earlier one did there. */
  lastTurn(worktree: Worktree): Kinds['turn'] | undefined {
    const own = this.get(worktree, 'turn')
    const isLater = (id: string): boolean =>
      (this.get({ id }, 'turn')?.details.beganAt ?? 0) > (own?.details.beganAt ?? 0)
    return worktree.members?.some(({ worktreeId }) => isLater(worktreeId)) ? undefined : own
  }

  /** Newest first. */
  discardIds(worktree: Worktree): string[] {
    return this.idsAfter('discard-', worktree)
  }

  /** Newest first. */
  undoIds(worktree: Worktree): string[] {
    return this.idsAfter('undo-', worktree)
  }

  async save<Name extends keyof Kinds>(
    worktree: Worktree,
    name: Name,
    { trees, details }: Kinds[Name],
  ): Promise<void> {
    const { git, store } = this.deps
    const input = Object.entries(trees)
      .map(([part, tree]) => `040000 tree ${tree}\t${part}\n`)
      .join('')
    const holder = await git.text(worktree.path, ['mktree'], { input })
    await git.run(worktree.path, ['update-ref', folderOf(worktree.id) + name, holder])
    store.run(
      'REPLACE INTO snapshots VALUES (?, ?, ?, ?)',
      worktree.id,
      name,
      encode(TREES, trees),
      encode(DETAILS, details),
    )
    // It changes with every viewed mark, and whoever set that knows.
    if (name !== 'seen') this.announce(worktree)
  }

  async drop(worktree: Worktree, name: keyof Kinds): Promise<void> {
    this.deps.store.run('DELETE FROM snapshots WHERE worktreeId = ? AND name = ?', worktree.id, name)
    this.announce(worktree)
    // A ref that stays, because Git was packing its refs, goes with the worktree.
    await this.deps.git.run(worktree.path, ['update-ref', '-d', folderOf(worktree.id) + name], {
      expect: 'any',
    })
  }

  private idsAfter(prefix: string, { id }: Worktree): string[] {
    const sql = 'SELECT name FROM snapshots WHERE worktreeId = ? AND name GLOB ? ORDER BY rowid DESC'
    return this.deps.store
      .all<{ name: string }>(sql, id, `${prefix}*`)
      .map(({ name }) => name.slice(prefix.length))
  }

  private announce(worktree: Worktree): void {
    for (const { projectId, worktreeId } of worktree.members ?? [{ ...worktree, worktreeId: worktree.id }])
      this.deps.events.changed('review', { projectId, worktreeId })
  }

  /** Once the worktree can no longer come back. */
  async dropAll({ id, projectId }: Pick<Worktree, 'id' | 'projectId'>): Promise<void> {
    const { git, projects } = this.deps
    const { commonDir, missing } = projects.get(projectId)
    if (missing) return
    const input = await git.text(commonDir, ['for-each-ref', '--format=delete %(refname)', folderOf(id)])
    if (input)
      await git.write(commonDir, () => git.run(commonDir, ['update-ref', '--stdin'], { input: `${input}\n` }))
  }
}
