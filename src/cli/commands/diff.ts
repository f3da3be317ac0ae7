import type { ChangedFile } from '../../shared/methods/review.ts'
import { revealed } from '../../shared/text.ts'
import type { Register } from '../context.ts'
import { describeSize } from '../evidence-text.ts'
import { styled, table } from '../format.ts'
import { ONLY_HELP } from '../members.ts'

const COLOURS: Record<string, Parameters<typeof styled>[0]> = {
  '+': 'green',
  '-': 'red',
  '@': 'dim',
  d: 'bold',
}

/** Control codes are spelled out. In a pipe, Windows' line ends stay, so that the patch applies. */
function describePatch(patch: string): string {
  const lineEnd = process.stdout.isTTY ? '' : '\r'
  return patch
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => {
      const hasReturn = line.endsWith('\r')
      const text = process.stdout.isTTY
        ? revealed(line.replace(/\r$/, ''))
        : withoutControls(line.replace(/\r$/, ''))
      const colour = COLOURS[line[0] ?? '']
      return (colour ? styled(colour, text) : text) + (hasReturn ? lineEnd : '')
    })
    .join('\n')
}

const withoutControls = (line: string): string => line.replace(/\p{Cc}/gu, revealed)
const sum = (files: ChangedFile[], key: 'added' | 'removed'): number =>
  files.reduce((all, file) => all + file[key], 0)

export const register: Register = (program, context) => {
  program
    .command('diff')
    .description('print a worktree’s changes against its base, uncommitted ones included')
    .argument('[wt]', 'a worktree’s branch or path; by default, the current one')
    .option('--stat', 'only the files, and their sizes')
    .option('--unseen', 'only what has changed since you last looked')
    .option('--only', ONLY_HELP)
    .action(
      async (
        name: string | undefined,
        { stat = false, unseen, only }: { stat?: boolean; unseen?: boolean; only?: boolean },
      ) => {
        const { id: worktreeId } = await context.worktree(name)
        const scope = unseen ? 'unseen' : 'all'
        const found = await context.call('review.patch', { worktreeId, scope, withPatch: !stat, only })
        const files = found.files.map(({ path, oldPath, status, added, removed, binary }) => ({
          path,
          oldPath,
          status,
          added,
          removed,
          binary,
        }))
        const changes = {
          files: files.length,
          added: sum(found.files, 'added'),
          removed: sum(found.files, 'removed'),
        }
        context.print({ changes, files, ...(!stat && { patch: found.patch }) }, () => {
          if (files.length === 0) return process.stdout.isTTY ? 'No changes.' : ''
          if (!stat) return describePatch(found.patch)
          const rows = files.map(({ path, status, added, removed, binary }) => [
            path,
            status,
            binary ? 'binary' : `+${added} -${removed}`,
          ])
          return `${table(['File', 'Change', 'Lines'], rows)}\n${describeSize(changes)}`
        })
      },
    )
}
