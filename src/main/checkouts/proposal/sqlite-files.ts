import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { isSqliteFile } from '../databases/index.ts'

const DATABASE_NAME = /\.(db|sqlite3?)$/
/** Ignored folders in which frameworks keep an app's data. Tools' caches hold SQLite files too. */
const DATA_FOLDER = /(^|\/)(instance|storage|data|db|database|var)$/

/** The app's own SQLite databases, among a checkout's ignored paths. */
export async function sqliteFilesAmong(root: string, ignored: string[]): Promise<string[]> {
  const inFolders = await Promise.all(
    ignored
      .filter((path) => DATA_FOLDER.test(path))
      .map(async (folder) =>
        (await readdir(join(root, folder)).catch(() => [])).map((name) => `${folder}/${name}`),
      ),
  )
  const found: string[] = []
  for (const path of [...ignored, ...inFolders.flat()])
    if (DATABASE_NAME.test(path) && (await isSqliteFile(join(root, path)))) found.push(path)
  return found
}
