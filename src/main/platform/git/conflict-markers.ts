import { readFile } from 'node:fs/promises'
import { SpinneyError } from '../../../shared/errors.ts'
import { listSome } from '../../../shared/text.ts'
import { onDisk } from '../system/index.ts'

/** Either end counts, since a half-resolved conflict often keeps only one. An attribute can make them longer. */
const MARKER = /^(?:<{7,}|>{7,}) .*/gm

export function markersIn(text: string): string[] {
  return text.match(MARKER) ?? []
}

/** `paths` are the files that had conflicts. One that is gone is resolved. */
export async function refuseConflictMarkers(checkout: string, paths: string[]): Promise<void> {
  const marked: string[] = []
  for (const path of new Set(paths))
    if (markersIn(await readFile(onDisk(checkout, path), 'utf8').catch(() => '')).length > 0)
      marked.push(path)
  if (marked.length === 0) return
  throw new SpinneyError(
    'unresolved-conflicts',
    `Conflict markers remain in ${listSome(marked)}.`,
    'Resolve them, then continue.',
  )
}
