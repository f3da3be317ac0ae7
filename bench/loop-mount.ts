import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ensurePrograms } from '../scripts/system-packages.js'

const PACKAGES = { ext4: 'e2fsprogs', btrfs: 'btrfs-progs', xfs: 'xfsprogs' }
export type FileSystem = keyof typeof PACKAGES

export const CAN_MOUNT = process.getuid?.() === 0 && existsSync('/dev/loop-control')

/** Runs `work` on a new, real file system in a sparse file under `parent`, and always unmounts it. */
export async function withMount<Result>(
  kind: FileSystem,
  parent: string,
  bytes: number,
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  ensurePrograms({ [PACKAGES[kind]]: `mkfs.${kind}` })
  const env = { PATH: `${process.env.PATH}:/usr/sbin:/sbin` }
  const [image, folder] = [join(parent, `${kind}.img`), join(parent, kind)]
  writeFileSync(image, '')
  truncateSync(image, bytes)
  mkdirSync(folder)
  // Otherwise ext4 goes on formatting itself in the background, which a disk in use has long finished.
  const eager = kind === 'ext4' ? ['-E', 'lazy_itable_init=0,lazy_journal_init=0'] : []
  execFileSync(`mkfs.${kind}`, ['-q', ...eager, image], { env, stdio: 'pipe' })
  execFileSync('mount', ['-o', 'loop', image, folder], { env })
  try {
    return await work(folder)
  } finally {
    execFileSync('umount', ['--lazy', folder], { env })
    rmSync(image)
  }
}
