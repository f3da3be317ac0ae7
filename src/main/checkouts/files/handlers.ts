import { statSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import fuzzysort from 'fuzzysort'
import { hasCode, SpinneyError } from '../../../shared/errors.ts'
import type { Handlers } from '../../../shared/method.ts'
import type { FileEntry, fileMethods } from '../../../shared/methods/files.ts'
import { untilAborted } from '../../../shared/peer.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { ignoredAmong, type StatusEntry } from '../../platform/git/index.ts'
import type { ReadSettings } from '../../platform/settings/index.ts'
import { present, type CheckoutGate, type Worktrees } from '../worktrees/index.ts'
import type { DeletedFiles } from './deleted-files.ts'
import { openInEditor } from './editor.ts'
import { createFile, createFolder, movableEntry, renameEntry } from './entries.ts'
import { resolveInside } from './inside.ts'
import { locateFile, type Located } from './locate.ts'
import { readCheckoutFile, savedAs, writeCheckoutFile } from './read-write.ts'
import { searchText } from './search-text.ts'
import { traceFile } from './trace.ts'
import { watchPaths } from './watch-paths.ts'

type Deps = Foundations & {
  worktrees: Worktrees
  gate: CheckoutGate
  deletedFiles: DeletedFiles
  statusOf: (checkout: string) => Promise<StatusEntry[]>
  settings: ReadSettings
}

const MAX_MATCHES = 50
const byName = new Intl.Collator('en', { numeric: true })

export function fileHandlers({
  git,
  worktrees,
  gate,
  deletedFiles,
  events,
  log,
  statusOf,
  settings,
  loginEnvironment,
}: Deps): Handlers<typeof fileMethods> {
  const checkoutOf = (worktreeId: string): string => present(worktrees.get(worktreeId)).path
  const locate = (worktreeId: string, path: string): Located => locateFile(worktrees, worktreeId, path)
  /** A link changes when it is replaced, and when what it leads to does. */
  function placesToWatch(worktreeId: string, path: string): string[] {
    try {
      const { entry, file } = locate(worktreeId, path)
      return [entry, file]
    } catch (error) {
      // Reading it says why it is refused.
      if (!(error instanceof SpinneyError)) log('Watching open files', error)
      return []
    }
  }
  return {
    async 'files.list'({ worktreeId, path: folder }) {
      const checkout = checkoutOf(worktreeId)
      const found = await readdir(resolveInside(checkout, folder), { withFileTypes: true }).catch(
        (error: unknown) => {
          if (hasCode(error, 'ENOENT', 'ENOTDIR')) return []
          throw error
        },
      )
      const entries = found
        .filter(({ name }) => name !== '.git')
        .map((entry) => ({
          name: entry.name,
          path: folder ? `${folder}/${entry.name}` : entry.name,
          isFolder: entry.isDirectory(),
        }))
      const [status, ignored] = await Promise.all([
        statusOf(checkout),
        ignoredAmong(
          git,
          checkout,
          entries.map(({ path }) => path),
        ),
      ])
      const ignoredPaths = new Set(ignored)
      const statuses = new Map(status.map((entry) => [entry.path, entry.status]))
      const depth = folder ? folder.split('/').length + 1 : 1
      const changedFolders = new Set(status.map(({ path }) => path.split('/').slice(0, depth).join('/')))
      return entries
        .map((entry): FileEntry => ({
          ...entry,
          ignored: ignoredPaths.has(entry.path),
          status: statuses.get(entry.path) ?? (changedFolders.has(entry.path) ? 'modified' : null),
        }))
        .sort((a, b) => Number(b.isFolder) - Number(a.isFolder) || byName.compare(a.name, b.name))
    },
    async 'files.search'({ worktreeId, query }) {
      const paths = await git.fields(checkoutOf(worktreeId), [
        'ls-files',
        '-z',
        '--cached',
        '--others',
        '--exclude-standard',
        '--deduplicate',
      ])
      if (query.trim() === '') return paths.slice(0, MAX_MATCHES)
      return fuzzysort.go(query, paths, { limit: MAX_MATCHES, threshold: 0 }).map(({ target }) => target)
    },
    'files.read': ({ worktreeId, path }) => readCheckoutFile(locate(worktreeId, path)),
    'files.write': ({ worktreeId, path, text, version }) =>
      gate.change(locate(worktreeId, path).owner.id, () =>
        writeCheckoutFile(locate(worktreeId, path), text, version),
      ),
    'files.create': ({ worktreeId, path, text }) =>
      gate.change(locate(worktreeId, path).owner.id, async () => {
        await createFile(locate(worktreeId, path).owner.path, path, text)
        return savedAs(locate(worktreeId, path), { kind: 'text', text })
      }),
    'files.createFolder': ({ worktreeId, path }) =>
      gate.change(worktreeId, async ({ worktree }) => createFolder(worktree.path, path)),
    'files.rename': ({ worktreeId, path, to }) =>
      gate.change(worktreeId, ({ worktree }) =>
        renameEntry(worktree.path, movableEntry(worktree, worktrees.known(worktree.projectId), path), to),
      ),
    'files.delete': ({ worktreeId, path }) =>
      gate.change(worktreeId, ({ worktree }) =>
        deletedFiles.keep(worktree, path, movableEntry(worktree, worktrees.known(worktree.projectId), path)),
      ),
    'files.deleted': ({ worktreeId }) => deletedFiles.list(worktreeId),
    'files.restore': ({ worktreeId, id, path }) =>
      gate.change(worktreeId, ({ worktree }) => deletedFiles.restore(worktree, id, path)),
    'files.trace': ({ worktreeId, path, identity }) => traceFile(git, checkoutOf(worktreeId), path, identity),
    async 'files.watch'({ worktreeId, paths }, { signal }) {
      const { projectId, path: checkout } = present(worktrees.get(worktreeId))
      const stop = watchPaths({
        root: checkout,
        targets: () => paths.flatMap((path) => placesToWatch(worktreeId, path)),
        onChange: () => events.changed('files', { projectId, worktreeId }),
        onError: (error) => log('Watching open files', error),
      })
      await untilAborted(signal)
      stop()
    },
    'files.searchText': ({ worktreeId, text }, { signal }) =>
      searchText(git, checkoutOf(worktreeId), text, signal),
    'files.locate'({ worktreeId, path }) {
      const { file } = locate(worktreeId, path)
      return { path: file, isFolder: statSync(file, { throwIfNoEntry: false })?.isDirectory() ?? false }
    },
    'files.openInEditor': async ({ worktreeId, path }) =>
      openInEditor(
        settings().editor,
        locate(worktreeId, path).file,
        await loginEnvironment(checkoutOf(worktreeId)),
      ),
  }
}
