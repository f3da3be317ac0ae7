// Copies are made in hidden folders beside the worktrees, so that one rename puts them in place. Each folder
// is written down before it is made, so none outlives a crash.
import { mkdir, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Foundations } from '../../platform/foundations.ts'
import { deleteFolder, newId } from '../../platform/system/index.ts'
import { COPY_FOLDER_PREFIX } from './jobs.ts'

export const filesIn = (folder: string): string => join(folder, 'files')
export const recordsIn = (folder: string): string => join(folder, 'records')

type Dependencies = Pick<Foundations, 'store' | 'background'>

export class CopyFolders {
  private readonly deps: Dependencies

  constructor(deps: Dependencies) {
    this.deps = deps
  }

  async create(parent: string): Promise<string> {
    const folder = join(parent, COPY_FOLDER_PREFIX + newId())
    this.deps.store.run('INSERT INTO copy_folders VALUES (?, NULL)', folder)
    try {
      await mkdir(parent, { recursive: true })
      await mkdir(folder, 0o700)
      // The worktrees' folder may be inside the repository.
      await writeFile(join(folder, '.gitignore'), '*\n')
      await Promise.all([mkdir(filesIn(folder)), mkdir(recordsIn(folder))])
      return folder
    } catch (error) {
      await this.removeEmptied(folder)
      throw error
    }
  }

  /** Each folder, with what is known of the spare in it. */
  list(): { path: string; spare: string | null }[] {
    return this.deps.store.all('SELECT * FROM copy_folders')
  }

  mark(folder: string, spare: string | null): void {
    this.deps.store.run('UPDATE copy_folders SET spare = ? WHERE path = ?', spare, folder)
  }

  async remove(folder: string): Promise<void> {
    await deleteFolder(folder)
    this.forget(folder)
  }

  removeLater(folder: string): void {
    this.mark(folder, null)
    this.deps.background.run('Deleting an unused copy', this.remove(folder))
  }

  /** For a folder with so little left in it that a worker would only add delay. */
  async removeEmptied(folder: string): Promise<void> {
    await rm(folder, { recursive: true, force: true })
    this.forget(folder)
  }

  private forget(folder: string): void {
    this.deps.store.run('DELETE FROM copy_folders WHERE path = ?', folder)
  }
}
