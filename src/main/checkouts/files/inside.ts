import { isAbsolute, join, relative, sep } from 'node:path'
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
