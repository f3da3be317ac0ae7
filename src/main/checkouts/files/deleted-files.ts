// What the Files card deletes is kept as `deleted-files/<id>/content`, beside an `about.json` that says where it was.
// The note is written first and removed last, so content is never without one.
import { lstat, mkdir, readdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { hasCode, SpinneyError } from '../../../shared/errors.ts'
import { KEPT_DAYS, KEPT_MS } from '../../../shared/limits.ts'
import type { DeletedFile } from '../../../shared/methods/files.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Log } from '../../../sockets/log.ts'
import { deleteFolder, isTaken, newId } from '../../platform/system/index.ts'
import { freePlace } from './entries.ts'
import { moveWhole } from './move.ts'

const About = z.object({
  worktreeId: z.string(),
  /** For someone who looks here once the worktree is gone. */
  checkout: z.string(),
  path: z.string(),
  isFolder: z.boolean(),
  deletedAt: z.number(),
})
type About = z.infer<typeof About>

const isExpired = ({ deletedAt }: About): boolean => deletedAt + KEPT_MS < Date.now()

export class DeletedFiles {
  private readonly folder: string
  private readonly log: Log

  constructor({ home, log }: { home: string; log: Log }) {
    this.folder = join(home, 'deleted-files')
    this.log = log
  }

  /** Takes `entry`, which is the worktree's `path`, out of the checkout. */
  async keep(worktree: Worktree, path: string, entry: string): Promise<DeletedFile> {
    const id = newId()
    const deleted = { path, isFolder: (await lstat(entry)).isDirectory(), deletedAt: Date.now() }
    const about: About = { worktreeId: worktree.id, checkout: worktree.path, ...deleted }
    await mkdir(join(this.folder, id), { recursive: true, mode: 0o700 })
    try {
      await writeFile(this.aboutOf(id), JSON.stringify(about, null, 2), { flush: true })
      await moveWhole(entry, this.contentOf(id))
    } catch (error) {
      // With a whole copy here, the failure came amid removing the original, and the copy is all that is whole.
      if (!isTaken(this.contentOf(id))) await deleteFolder(join(this.folder, id))
      throw error
    }
    void this.expire()
    return { id, ...deleted }
  }

  async list(worktreeId: string): Promise<DeletedFile[]> {
    return (await this.readAll())
      .filter((about) => about.worktreeId === worktreeId && !isExpired(about))
      .filter(({ id }) => isTaken(this.contentOf(id)))
      .map(({ id, path, isFolder, deletedAt }) => ({ id, path, isFolder, deletedAt }))
      .sort((a, b) => b.deletedAt - a.deletedAt)
  }

  async restore(worktree: Worktree, id: string, path: string): Promise<void> {
    if (!(await this.list(worktree.id)).some((deleted) => deleted.id === id))
      throw new SpinneyError(
        'file-not-found',
        `${path} is no longer among the deleted files.`,
        `It has been restored already, or was deleted more than ${KEPT_DAYS} days ago.`,
      )
    await moveWhole(this.contentOf(id), freePlace(worktree.path, path))
    await deleteFolder(join(this.folder, id))
  }

  /** Nobody waits for this, so a failure is logged. */
  async expire(): Promise<void> {
    try {
      for (const { id } of (await this.readAll()).filter(isExpired)) {
        await deleteFolder(this.contentOf(id))
        await deleteFolder(join(this.folder, id))
      }
    } catch (error) {
      this.log('Expiring deleted files', error)
    }
  }

  private contentOf(id: string): string {
    return join(this.folder, id, 'content')
  }

  private aboutOf(id: string): string {
    return join(this.folder, id, 'about.json')
  }

  /** One whose note cannot be read is left out, and so is never removed. */
  private async readAll(): Promise<(About & { id: string })[]> {
    const found = []
    for (const id of isTaken(this.folder) ? await readdir(this.folder) : []) {
      try {
        found.push({ ...About.parse(JSON.parse(await readFile(this.aboutOf(id), 'utf8'))), id })
      } catch (error) {
        if (!hasCode(error, 'ENOENT', 'ENOTDIR')) this.log(`Reading deleted-files/${id}`, error)
      }
    }
    return found
  }
}
