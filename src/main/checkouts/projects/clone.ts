import { join } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import { endOf } from '../../../shared/quoting.ts'
import { gitMessage, OVER_NETWORK, type Git } from '../../platform/git/index.ts'
import { fromHome, isTaken } from '../../platform/system/index.ts'

/** Git's own progress, which keeps a long clone from counting as silent. */
const PROGRESS = /^(remote: )?(Cloning into|[A-Z][a-z]+ (objects|deltas|files):|Total \d)/

/** Returns the new folder. Git removes it again if the clone fails. */
export async function clone(git: Git, url: string, parent: string, signal: AbortSignal): Promise<string> {
  const name = /([^/\\:]+?)(?:[/\\]?\.git)?[/\\]*$/.exec(url.trim())?.[1]
  if (!name || /^\.+$/.test(name))
    throw new SpinneyError(
      'invalid-input',
      'That address names no repository.',
      'Give what you would give to `git clone`.',
    )
  const folder = join(fromHome(parent), name)
  if (isTaken(folder))
    throw new SpinneyError(
      'file-exists',
      `${folder} is there already.`,
      'Add that folder, or clone into another.',
    )
  const args = ['clone', '--progress', '--', url.trim(), folder]
  const result = await git.run(fromHome(parent), args, { ...OVER_NETWORK, signal })
  if (result.code === 0) return folder
  const stderr = result.stderr
    .split(/[\r\n]+/)
    .filter((line) => !PROGRESS.test(line))
    .join('\n')
  throw new SpinneyError(
    'clone-failed',
    `Git could not clone it: ${endOf(gitMessage({ ...result, stderr }), 6, 1000)}`,
    'Check the address. Git signs in with that machine’s own keys, or with yours if you forward your SSH agent.',
  )
}
