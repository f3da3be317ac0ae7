import { spawn } from 'node:child_process'
import { readdirSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { Checkout } from '../../../../test/support/repository.ts'
import { temporaryFolder } from '../../../../test/support/sandbox.ts'
import { watchFolder } from './watch-folder.ts'

async function watched(files = {}) {
  const folder = new Checkout(temporaryFolder()).write(files)
  const seen: string[] = []
  const errors: unknown[] = []
  const skipped = { paths: ['out/dist/'], names: ['node_modules'] }
  const stop = await watchFolder(
    folder.path,
    skipped,
    async (paths) => void seen.push(...paths),
    (error) => errors.push(error),
  )
  onTestFinished(stop)
  /** Returns all that was reported until this write was. */
  async function write(path: string) {
    folder.write({ [path]: String(Math.random()) })
    await expect.poll(() => seen).toContain(path)
    expect(errors).toEqual([])
    return seen.splice(0)
  }
  return { folder, write, at: (path: string) => join(folder.path, path) }
}

test.runIf(process.platform === 'linux')(
  'watching goes on whichever thread hears of a child’s end',
  async () => {
    const { write } = await watched({ 'src/a.ts': '' })
    // Node listens for the signal only while it has a child.
    const child = spawn('cat')
    onTestFinished(() => void child.kill())
    for (const thread of readdirSync('/proc/self/task')) {
      process.kill(Number(thread), 'SIGCHLD')
      // Signals that wait together count as one.
      await delay(20)
    }
    expect(await write('src/a.ts')).toEqual(['src/a.ts'])
  },
)

test('folders that are made at once, made again or moved are followed', async () => {
  const { write, at } = await watched()
  await write('a/b/c/first.ts')
  expect(await write('a/b/c/second.ts')).toContain('a/b/c/second.ts')
  rmSync(at('a'), { recursive: true })
  await write('a/b/c/third.ts')
  expect(await write('a/b/c/fourth.ts')).toContain('a/b/c/fourth.ts')
  renameSync(at('a'), at('z'))
  await write('z/b/c/fifth.ts')
  expect(await write('z/b/c/sixth.ts')).not.toContain('a/b/c/sixth.ts')
})

test('skipped folders report nothing', async () => {
  const files = { 'out/dist/a.js': '', 'web/node_modules/b/index.js': '' }
  const { folder, write } = await watched(files)
  folder.write({ ...files, 'out/dist/new.js': '' })
  expect(await write('out/kept.ts')).toEqual(['out/kept.ts'])
})
