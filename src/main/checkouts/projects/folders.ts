// Choosing a repository on a machine whose own dialogs cannot be shown.
import { existsSync } from 'node:fs'
import { readdir, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { Output } from '../../../shared/contract.ts'
import { hasCode, SpinneyError } from '../../../shared/errors.ts'
import { fromHome } from '../../platform/system/index.ts'

const MAX_FOLDERS = 1000
const byName = new Intl.Collator('en', { numeric: true })

const isRepository = (folder: string): boolean => existsSync(join(folder, '.git'))

export async function listFolders(typed: string): Promise<Output<'folders.list'>> {
  const path = fromHome(typed)
  const entries = await readdir(path, { withFileTypes: true }).catch((error: unknown) => {
    if (hasCode(error, 'ENOENT', 'ENOTDIR'))
      throw new SpinneyError('folder-missing', `${path} is not a folder.`, 'Check its path.')
    if (hasCode(error, 'EACCES'))
      throw new SpinneyError('no-permission', `You may not look into ${path}.`, 'Choose another folder.')
    throw error
  })
  const names: string[] = []
  for (const entry of entries.filter(({ name }) => !name.startsWith('.'))) {
    const target = entry.isSymbolicLink() ? await stat(join(path, entry.name)).catch(() => entry) : entry
    if (target.isDirectory()) names.push(entry.name)
  }
  return {
    path,
    parent: dirname(path) === path ? null : dirname(path),
    isRepository: isRepository(path),
    folders: names
      .sort(byName.compare)
      .slice(0, MAX_FOLDERS)
      .map((name) => ({ name, path: join(path, name), isRepository: isRepository(join(path, name)) })),
    leftOut: Math.max(0, names.length - MAX_FOLDERS),
  }
}
