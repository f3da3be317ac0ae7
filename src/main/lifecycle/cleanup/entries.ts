// A trash entry is the worktree's own folder and its own Git folder, moved. Each entry describes itself in a file
// beside them, which is written before its row, so either one can stand in for the other.
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import { Project } from '../../../shared/methods/projects.ts'
import { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { encode, type RecordFormat } from '../../platform/store/index.ts'
import { isTaken, replaceFile } from '../../platform/system/index.ts'

/**
 * Each state is written before its work starts. What a restart does then depends on where the folders are.
 * - `removing`: the folder is about to move into the trash.
 * - `erasing`: it can be restored, and what can be made again is being dropped.
 * - `deleted`: it can be restored.
 * - `restoring`: the folder is about to move back.
 * - `purging`: the entry is being dropped.
 * Only the first release wrote `saving` and `restored`.
 */
const TrashState = z.enum(['saving', 'removing', 'erasing', 'deleted', 'restoring', 'restored', 'purging'])
type TrashState = z.infer<typeof TrashState>

const TrashRecord = z.object({
  worktree: Worktree.pick({
    id: true,
    projectId: true,
    path: true,
    branch: true,
    head: true,
    base: true,
    title: true,
    task: true,
    source: true,
    missing: true,
  }).extend({ pinned: z.boolean().optional(), createdAt: z.number().optional() }),
  /** The branch goes only if it is still at this commit, which was proven held. */
  provenTip: z.string().nullable(),
  /** The first release copied a worktree's changes instead, and its entries lack this. */
  moved: z
    .object({
      /** Its Git folder's name among the repository's worktrees. */
      gitName: z.string(),
      /** Ignored folders that can be made again, and ignored paths that Smart Copy would bring. */
      disposable: z.array(z.string()),
      included: z.array(z.string()),
      branchConfig: z.array(z.tuple([z.string(), z.string()])),
      /** Named here so that they are not pruned while its conversations can come back. */
      attachments: z.array(z.string()),
    })
    .optional(),
  /** In an entry of the first release: the tracked files that were gone from the disk. */
  deleted: z.array(z.string()).optional(),
  /** Where a restore is putting it. */
  returning: z
    .object({
      id: z.string(),
      path: z.string(),
      branch: z.string().nullable(),
      makesBranch: z.boolean(),
      gitName: z.string(),
    })
    .optional(),
  bytes: z.number().optional(),
  /** Of its port window, which its own files and its task's may name. */
  firstPort: z.number().optional(),
  /** It was a member of a bundle. Those that were deleted `together` come back, and are dropped, together. */
  member: z.object({ folder: z.string(), name: z.string(), together: z.boolean() }).optional(),
})
const TrashEntry = TrashRecord.extend({ id: z.string(), state: TrashState, deletedAt: z.number() })
export type Entry = z.infer<typeof TrashEntry>

const WHAT = 'a deleted worktree, whose files stay in the trash folder,'
const ROW: RecordFormat<z.infer<typeof TrashRecord>> = { what: WHAT, schema: TrashRecord }
const Description = TrashEntry.extend({ project: Project.omit({ missing: true }) })
const FILE: RecordFormat<z.infer<typeof Description>> = { what: WHAT, schema: Description }

/** Keeps every commit and staged file that the entry needs safe from `git gc`. */
export const trashRef = (id: string): string => `refs/spinney/trash/${id}`

export interface Places {
  /** The entry's own folder, in the data folder. */
  folder: string
  /** Where the checkout goes: into that folder, or beside its old place if that is on another disk. */
  inHome: string
  beside: string
  /** Where it is; null if in neither. */
  files: string | null
  gitDir: string
  /** Lists the tracked files that were dropped from it. */
  dropped: string
  commonDir: string
}

export class Entries {
  private readonly deps: Foundations & { projects: Projects }

  constructor(deps: Foundations & { projects: Projects }) {
    this.deps = deps
  }

  /** Newest first. */
  all(): Entry[] {
    const { store } = this.deps
    return store
      .all<Pick<Entry, 'id' | 'state' | 'deletedAt'> & { record: string }>(
        'SELECT * FROM trash ORDER BY deletedAt DESC',
      )
      .flatMap(({ record: text, ...row }) => {
        const record = store.read(ROW, text)
        return record ? [{ ...record, ...row }] : []
      })
  }

  find(id: string): Entry | undefined {
    return this.all().find((entry) => entry.id === id)
  }

  /** With those that were deleted together with it, in the order of their deletion. */
  withCompanions(entry: Entry): Entry[] {
    if (!entry.member?.together) return [entry]
    return this.all()
      .filter(({ member }) => member?.together && member.folder === entry.member?.folder)
      .toReversed()
  }

  placesOf({ id, worktree }: Entry): Places {
    const { commonDir } = this.deps.projects.get(worktree.projectId)
    const folder = this.folderOf(id)
    const [inHome, beside] = [join(folder, 'checkout'), join(dirname(worktree.path), `.spinney-trash-${id}`)]
    return {
      folder,
      inHome,
      beside,
      files: [inHome, beside].find(isTaken) ?? null,
      // As deep as `worktrees/<name>`, so that its way to the repository still holds.
      gitDir: join(commonDir, 'spinney-trash', id),
      dropped: join(folder, 'dropped'),
      commonDir,
    }
  }

  save(entry: Entry, state: TrashState): Entry {
    const saved = { ...entry, state }
    const { missing, ...project } = this.deps.projects.get(entry.worktree.projectId)
    mkdirSync(this.folderOf(entry.id), { recursive: true, mode: 0o700 })
    replaceFile(this.fileOf(entry.id), encode(FILE, { ...saved, project }))
    this.saveRow(saved)
    return saved
  }

  forget(id: string): void {
    this.deps.store.run('DELETE FROM trash WHERE id = ?', id)
    this.deps.events.changed('trash')
  }

  /** Brings the rows in line with the disk. A database that came back from its backup is behind. */
  readFromDisk(): void {
    const { home, log } = this.deps
    const rows = new Map(this.all().map((entry) => [entry.id, entry]))
    const onDisk = existsSync(join(home, 'trash')) ? readdirSync(join(home, 'trash')) : []
    for (const id of new Set([...onDisk, ...rows.keys()])) {
      try {
        this.readOne(id, rows.get(id))
      } catch (error) {
        log('Reading the trash', error)
      }
    }
  }

  private readOne(id: string, row: Entry | undefined): void {
    const { store, projects } = this.deps
    const file = this.fileOf(id)
    const described = existsSync(file) ? store.read(FILE, readFileSync(file, 'utf8')) : undefined
    if (described) {
      const { project, ...entry } = described
      const worktree = { ...entry.worktree, projectId: projects.remember(project) }
      const now = { ...entry, worktree, deletedAt: row?.deletedAt ?? entry.deletedAt }
      if (!isDeepStrictEqual(now, row)) this.saveRow(now)
    } else if (row && (existsSync(this.folderOf(id)) || this.placesOf(row).files)) this.save(row, row.state)
    else if (row) this.forget(id)
  }

  private saveRow({ id, state, deletedAt, ...record }: Entry): void {
    this.deps.store.run('REPLACE INTO trash VALUES (?, ?, ?, ?)', id, state, deletedAt, encode(ROW, record))
    this.deps.events.changed('trash')
  }

  private folderOf(id: string): string {
    return join(this.deps.home, 'trash', id)
  }

  private fileOf(id: string): string {
    return join(this.folderOf(id), 'entry.json')
  }
}
