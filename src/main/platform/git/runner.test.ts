import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createRepository } from '../../../../test/support/repository.ts'
import { createGit } from '../../../../test/support/git.ts'
import { OVER_NETWORK } from './fetch.ts'

test('an empty input is closed like any other', async () => {
  const git = createGit()
  const emptyBlob = await git.text(createRepository().path, ['hash-object', '--stdin'], { input: '' })
  expect(emptyBlob).toBe('e69de29bb2d1d6434b8b29ae775ad8c2e48c5391')
})

test('a read that hangs is given up, and says where to look', async () => {
  const git = createGit()
  const { path } = createRepository()
  // A file monitor that never answers, and ends with the Git that asked it.
  const monitor = 'core.fsmonitor=touch asked; while kill -0 $PPID; do sleep 0.1; done; :'
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  onTestFinished(() => void vi.useRealTimers())
  const status = git.run(path, ['-c', monitor, 'status'])
  while (!existsSync(join(path, 'asked'))) await delay(20)
  vi.advanceTimersByTime(120_000)
  await expect(status).rejects.toMatchObject({ code: 'git-timeout', hint: expect.stringContaining(path) })
})

test('a command that prints nothing ends without waiting for a timer', async () => {
  const { path } = createRepository()
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  onTestFinished(() => void vi.useRealTimers())
  expect(await createGit().run(path, ['status', '--porcelain'])).toMatchObject({ code: 0, stdout: '' })
})

test('a command over the network is ended when it falls silent, and not while it reports progress', async () => {
  const [git, { path }] = [createGit(), createRepository()]
  const running = (script) =>
    git.run(path, ['-c', `alias.wait=!${script}`, 'wait'], { ...OVER_NETWORK, silenceLimitMs: 3000 })
  const [busy, silent] = await Promise.all([
    running('for step in $(seq 40); do echo $step >&2; sleep 0.1; done'),
    running('while kill -0 $PPID; do sleep 0.1; done'),
  ])
  expect(busy.code).toBe(0)
  expect(silent).toMatchObject({ code: -1, stderr: 'no answer in 3 seconds' })
})
