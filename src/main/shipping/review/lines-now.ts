import { linesOf, shiftOf, type Anchor } from '../../../shared/following-lines.ts'
import type { Git } from '../../platform/git/index.ts'
import { contentOnDisk } from './sides.ts'

/** How far commented lines have moved in the file on disk. Null if they are no longer there. */
export async function shiftOnDisk(
  git: Git,
  checkout: string,
  path: string,
  anchor: Anchor,
): Promise<number | null> {
  // A forge may name a path that is outside the checkout, which is refused.
  const content = await contentOnDisk(git, checkout, path).catch(() => null)
  return content?.kind === 'text' ? shiftOf(anchor, linesOf(content.text)) : null
}
