import { readdir } from 'node:fs/promises'
import fuzzysort from 'fuzzysort'
import { hasCode } from '../../../shared/errors.ts'
import type { Handlers } from '../../../shared/method.ts'
import type { FileEntry, fileMethods } from '../../../shared/methods/files.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { ignoredAmong, type StatusEntry } from '../../platform/git/index.ts'
import type { ReadSettings } from '../../platform/settings/index.ts'
import { present, type CheckoutGate, type Worktrees } from '../worktrees/index.ts'
import { openInEditor } from './editor.ts'
import { resolveInside } from './inside.ts'
import { readCheckoutFile, writeCheckoutFile } from './read-write.ts'

type Deps = Foundations & {
  worktrees: Worktrees
  gate: CheckoutGate
  statusOf: (checkout: string) => Promise<StatusEntry[]>
  settings: ReadSettings
}

const MAX_MATCHES = 50
const byName = new Intl.Collator('en', { numeric: true })

export function fileHandlers({
  git,
  worktrees,
  gate,
  statusOf,
  settings,
  loginEnvironment,
}: Deps): Handlers<typeof fileMethods> {
  const checkoutOf = (worktreeId: string): string => present(worktrees.get(worktreeId)).path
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
    'files.read': ({ worktreeId, path }) => readCheckoutFile(checkoutOf(worktreeId), path),
    'files.write': ({ worktreeId, path, text, version }) =>
      gate.change(worktreeId, ({ worktree }) => writeCheckoutFile(worktree.path, path, text, version)),
    'files.openInEditor': async ({ worktreeId, path }) =>
      openInEditor(
        settings().editor,
        resolveInside(checkoutOf(worktreeId), path),
        await loginEnvironment(checkoutOf(worktreeId)),
      ),
  }
}
