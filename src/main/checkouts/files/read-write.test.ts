import { readdirSync, watch } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createRepository } from '../../../../test/support/repository.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { readCheckoutFile, writeCheckoutFile } from './read-write.ts'

// Elsewhere the event may come too late to fall within the save.
test.runIf(process.platform === 'linux')(
  'a save gives way to what is written after it has begun',
  async () => {
    const repo = createRepository({ 'a.txt': 'a\n' })
    const worktree = { id: 'main', path: repo.path, head: null } as Worktree
    const file = join(repo.path, 'a.txt')
    const located = { worktree, owner: worktree, path: 'a.txt', entry: file, file }
    const { version } = await readCheckoutFile(located)
    // The first event is that of the save's temporary file.
    const watcher = watch(repo.path, () => {
      watcher.close()
      repo.write({ 'a.txt': 'b\n' })
    })

    await expect(writeCheckoutFile(located, 'mine\n', version)).rejects.toMatchObject({
      code: 'file-changed',
    })
    expect(repo.read('a.txt')).toBe('b\n')
    expect(readdirSync(repo.path).sort()).toEqual(['.git', 'a.txt'])
  },
)
