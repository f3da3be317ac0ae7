import type { ChangedFile } from './methods/review.ts'
import { count } from './text.ts'

/** What is staged, or everything if nothing is. */
export function filesToCommit(files: ChangedFile[]): ChangedFile[] {
  const staged = files.filter((file) => file.staged !== 'no')
  return staged.length > 0 ? staged : files
}

export function leavesSomeOut(files: ChangedFile[]): boolean {
  const taken = filesToCommit(files)
  return taken.length < files.length || taken.some(({ staged }) => staged === 'partly')
}

/** Such as "all 3 files" or "1 of 3 files". */
export function describeCommit(files: ChangedFile[]): string {
  const all = count(files.length, 'file')
  if (files.every(({ staged }) => staged === 'no')) return files.length > 1 ? `all ${all}` : all
  const partly = files.filter(({ staged }) => staged === 'partly').length
  const without = partly > 0 ? `, ${partly} without ${partly > 1 ? 'their' : 'its'} unstaged edits` : ''
  return `${filesToCommit(files).length} of ${all}${without}`
}
