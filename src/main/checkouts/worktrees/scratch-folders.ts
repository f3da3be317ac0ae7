import { basename, dirname } from 'node:path'
import { newId } from '../../platform/system/index.ts'

export const newScratchName = (): string => `spinney-scratch-${newId()}`

/** Spinney's scratch checkouts are nobody's work, and are in no list. */
export function isScratch({ path }: { path: string }): boolean {
  // Those of a bundle lie side by side in a folder of that name.
  return [path, dirname(path)].some((folder) => /^spinney-scratch-[0-9a-f]{10}$/.test(basename(folder)))
}
