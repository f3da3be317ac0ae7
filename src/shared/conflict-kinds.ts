import type { Conflict, Paused } from './methods/paused.ts'

export function describeConflict(
  { kind }: Pick<Conflict, 'kind'>,
  { mine, theirs }: Pick<Paused, 'mine' | 'theirs'>,
): string {
  const descriptions: Record<Conflict['kind'], string> = {
    'changed-by-both': 'changed on both sides',
    'added-by-both': 'added on both sides',
    'deleted-by-mine': `deleted in ${mine}, changed in ${theirs}`,
    'deleted-by-theirs': `changed in ${mine}, deleted in ${theirs}`,
    renamed: 'renamed differently on each side',
    'folder-renamed': 'added to a folder that the other side renamed',
    binary: 'cannot be merged line by line',
    submodule: 'a submodule that differs on the two sides',
    'file-or-folder': 'a file on one side, a folder or link on the other',
  }
  return descriptions[kind]
}

export function isOpen({ state }: Pick<Conflict, 'state'>): boolean {
  return state !== 'resolved'
}
