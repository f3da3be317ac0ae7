// A snapshot is a few trees under one private ref. The ref names a tree, so no log or branch list shows it.
import { z } from 'zod'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { encode, type RecordFormat } from '../../platform/store/index.ts'

type Deps = Foundations & { projects: Projects }
type NoDetails = Record<string, never>

interface Kinds {
  /** A turn that has not ended. */
  running: { trees: Record<'before', string>; details: NoDetails }
  turn: { trees: Record<'before' | 'after', string>; details: { undone: boolean } }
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
    z.strictObject({}),
    z.object({ undone: z.boolean() }),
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

  get<Name extends keyof Kinds>({ id }: Worktree, name: Name): Kinds[Name] | undefined {
    const sql = 'SELECT trees, details FROM snapshots WHERE worktreeId = ? AND name = ?'
    const { store } = this.deps
    const row = store.get<{ trees: string; details: string }>(sql, id, name)
    const [trees, details] = [store.read(TREES, row?.trees), store.read(DETAILS, row?.details)]
    return trees && details && ({ trees, details } as Kinds[Name])
  }

  /** Newest first. */
  discardIds({ id }: Worktree): string[] {
    const sql =
      "SELECT name FROM snapshots WHERE worktreeId = ? AND name GLOB 'discard-*' ORDER BY rowid DESC"
    return this.deps.store.all<{ name: string }>(sql, id).map(({ name }) => name.slice('discard-'.length))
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

  private announce({ id, projectId }: Worktree): void {
    this.deps.events.changed('review', { projectId, worktreeId: id })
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
