// Keeps imported keys out of the dotenv files that worktrees get.
import { dirname, join } from 'node:path'
import type { Project } from '../../../shared/methods/projects.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { listSome } from '../../../shared/text.ts'
import type { Store } from '../../platform/store/index.ts'
import { isInside, realPath } from '../../platform/system/index.ts'
import { readDotenv, writeWithout } from './dotenv-file.ts'
import { isDotenvName, looksSecret, type Assignment } from './dotenv.ts'

interface Imported {
  file: string
  name: string
}

/** A file or folder that a worktree gets from the main checkout. */
interface Included {
  path: string
  link: boolean
}

export class KeyFiles {
  private readonly store: Store

  constructor({ store }: { store: Store }) {
    this.store = store
  }

  imported(projectId: string): Imported[] {
    return this.store.all<Imported>(
      'SELECT file, name FROM imported_keys JOIN secrets ON id = secretId WHERE projectId = ?',
      projectId,
    )
  }

  record(secretId: string, file: string): void {
    this.store.run('REPLACE INTO imported_keys VALUES (?, ?)', secretId, file)
  }

  /** The imported names that this checkout's own files no longer have. */
  async missingFrom({ projectId, path }: Worktree): Promise<string[]> {
    const missing: string[] = []
    for (const { file, name } of this.imported(projectId)) {
      const dotenv = await readDotenv(path, file).catch(() => null)
      if (!dotenv?.entries.some((entry) => entry.name === name)) missing.push(name)
    }
    return missing
  }

  /** A link to a file that still has an imported key would hand it over, so that is copied instead. */
  async withoutLinks<Selected extends Included>(project: Project, selected: Selected[]): Promise<Selected[]> {
    const holding: string[] = []
    for (const file of this.filesOf(project.id))
      if (this.importedAmong(project.id, file, (await readDotenv(project.path, file))?.entries).length > 0)
        holding.push(file)
    return selected.map((one) =>
      holding.some((file) => `${file}/`.startsWith(`${one.path}/`)) ? { ...one, link: false } : one,
    )
  }

  /** Cuts the imported keys out of a staged copy, before any of it reaches the worktree. Returns warnings. */
  async filter(project: Project, staged: string, selected: Included[]): Promise<string[]> {
    for (const file of this.filesOf(project.id)) {
      const path = join(staged, file)
      const isStaged = selected.some((one) => !one.link && `${file}/`.startsWith(`${one.path}/`))
      // From the source, since the staged one may be a link that leads nowhere yet.
      const dotenv =
        isStaged &&
        isInside(realPath(staged), realPath(dirname(path))) &&
        (await readDotenv(project.path, file))
      if (dotenv) await writeWithout(path, dotenv, this.importedAmong(project.id, file, dotenv.entries))
    }
    const warnings = await Promise.all(
      selected.filter(({ path }) => isDotenvName(path)).map(({ path }) => this.mention(project, path)),
    )
    return warnings.flat()
  }

  /** Once for each file. */
  private async mention(project: Project, file: string): Promise<string[]> {
    const entries = (await readDotenv(project.path, file).catch(() => null))?.entries ?? []
    const imported = this.importedAmong(project.id, file, entries)
    const names = entries
      .filter((entry) => looksSecret(entry) && !imported.includes(entry))
      .map(({ name }) => name)
    if (
      names.length === 0 ||
      !this.store.run('INSERT OR IGNORE INTO mentioned_key_files VALUES (?, ?)', project.id, file)
    )
      return []
    return [
      `${file} looks as if it holds keys (${listSome(names, 3)}), and every agent can read them there. Import them on the Secrets page, or with \`spinney secret import\`.`,
    ]
  }

  private filesOf(projectId: string): Set<string> {
    return new Set(this.imported(projectId).map(({ file }) => file))
  }

  private importedAmong(projectId: string, file: string, entries: Assignment[] = []): Assignment[] {
    const imported = this.imported(projectId).filter((one) => one.file === file)
    return entries.filter((entry) => imported.some(({ name }) => name === entry.name))
  }
}
