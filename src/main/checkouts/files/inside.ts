import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import { isInside, realPath } from '../../platform/system/index.ts'

function refuse(path: string, why: string): SpinneyError {
  return new SpinneyError(
    'outside-checkout',
    `${path} ${why}.`,
    'Open it in your editor from where it really is.',
  )
}

/** Where a checkout's relative path really is, links followed. It never leaves the checkout or enters `.git`. */
export function resolveInside(checkout: string, path: string): string {
  if (isAbsolute(path) || path.split(/[\\/]/).includes('..')) throw refuse(path, 'is outside this checkout')
  const root = realPath(checkout)
  const real = realPath(join(root, path))
  if (!isInside(root, real)) throw refuse(path, `links to ${real}, outside this checkout`)
  if (relative(root, real).toLowerCase().split(sep).includes('.git')) throw refuse(path, 'is Git’s own')
  return real
}

/** Like `resolveInside`, for the entry itself: a link at the end is not followed, and the checkout is no entry. */
export function entryInside(checkout: string, path: string): string {
  const name = basename(path)
  if (isAbsolute(path) || name === '..') throw refuse(path, 'is outside this checkout')
  if (name.toLowerCase() === '.git') throw refuse(path, 'is Git’s own')
  if (path.split('/').some((part) => part === '' || part === '.'))
    throw new SpinneyError(
      'bad-path',
      path ? `${path} has a part that is not a name.` : 'The path is empty.',
      'Give a path such as src/orders.ts.',
    )
  return join(resolveInside(checkout, dirname(path)), name)
}
