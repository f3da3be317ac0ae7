import { spawn } from 'node:child_process'
import {
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  watch,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { afterAll, describe, expect, onTestFinished, test } from 'vitest'
import { addProject, startProject } from './support/project.ts'
import { Checkout, createRepository } from './support/repository.ts'
import { temporaryFolder } from './support/sandbox.ts'
import { Spinney } from './support/spinney.ts'

const spinney = new Spinney()
afterAll(() => spinney.stop())
const { call } = spinney

const FILES = {
  'package.json': '{}',
  'a.txt': 'a\n',
  'b.txt': 'b\n',
  '.gitignore': 'node_modules\n*.local\nignored/\n',
}
const start = (files = {}) => addProject(spinney, createRepository({ ...FILES, ...files }))

function collectGarbage(repo: Checkout) {
  repo.git('reflog', 'expire', '--expire=now', '--all')
  repo.git('gc', '-q', '--prune=now')
}

function nestedRepository(parent: Checkout, path: string) {
  const nested = new Checkout(join(parent.path, path)).write({ 'inner.txt': 'inner' })
  nested.git('init', '-q')
  nested.commit()
  return nested
}

describe('work that exists nowhere else blocks the deletion, and comes back after --force and gc', () => {
  /** Each makes the work, and returns how to read it. */
  const WAYS: Record<string, (topic: Checkout) => () => unknown> = {
    'staged, unstaged and deleted files': (topic) => {
      topic.write({ 'a.txt': 'staged\n' }).git('add', 'a.txt')
      topic.write({ 'a.txt': 'unstaged\r\n' })
      rmSync(join(topic.path, 'b.txt'))
      return () => [topic.git('status', '--porcelain'), topic.git('show', ':a.txt'), topic.read('a.txt')]
    },
    'untracked files that the settings hide': (topic) => {
      topic.git('config', 'status.showUntrackedFiles', 'no')
      topic.write({ 'deep/"né"\nw.sh': 'new' }, 0o755)
      return () => [topic.read('deep/"né"\nw.sh'), statSync(join(topic.path, 'deep/"né"\nw.sh')).mode]
    },
    'an edit hidden by skip-worktree': (topic) => {
      topic.git('update-index', '--skip-worktree', 'a.txt')
      topic.write({ 'a.txt': 'hidden' })
      return () => topic.read('a.txt')
    },
    'an edit hidden by assume-unchanged': (topic) => {
      topic.git('update-index', '--assume-unchanged', 'a.txt')
      topic.write({ 'a.txt': 'hidden' })
      return () => topic.read('a.txt')
    },
    'commits on a detached HEAD': (topic) => {
      topic.git('checkout', '-q', '--detach')
      topic.commit({ 'a.txt': 'detached' })
      return () => [topic.git('log', '-1', '--format=%H %D'), topic.read('a.txt')]
    },
    'a paused rebase with its autostash': (topic) => {
      topic.commit({ 'a.txt': 'one' })
      topic.write({ 'b.txt': 'stashed' })
      expect(() => topic.git('rebase', '--autostash', '--exec', 'false', 'HEAD~1')).toThrow()
      const autostash = () =>
        new Checkout(topic.git('rev-parse', '--git-path', 'rebase-merge')).read('autostash').trim()
      return () => [topic.git('show', `${autostash()}:b.txt`), topic.git('status', '--short', '--branch')]
    },
    'a repository in an ignored folder': (topic) => {
      const nested = nestedRepository(topic, 'ignored/tool')
      return () => nested.git('log', '--format=%H')
    },
    'a repository with unpushed work among the dependencies': (topic) => {
      const nested = nestedRepository(topic, 'node_modules/patched')
      return () => nested.git('log', '--format=%H')
    },
    'unpushed commits in a submodule, with a clean status': (topic) => {
      topic.git('submodule', '-q', 'add', createRepository().path, 'lib')
      const lib = new Checkout(join(topic.path, 'lib'))
      lib.commit({ 'fix.txt': 'unpushed' })
      topic.commit()
      return () => [lib.git('show', 'HEAD:fix.txt'), topic.git('status', '--porcelain')]
    },
    'files whose names are not UTF-8': (topic) => {
      const paths = ['r\xe9sum\xe9.txt', 'caf\xe9.local'].map((name) =>
        Buffer.from(`${topic.path}/${name}`, 'latin1'),
      )
      for (const path of paths) writeFileSync(path, 'Latin-1')
      return () => paths.map((path) => readFileSync(path, 'utf8'))
    },
    'a paused cherry-pick': (topic) => {
      const picked = topic.commit({ 'a.txt': 'one' })
      topic.commit({ 'a.txt': 'two' })
      expect(() => topic.git('cherry-pick', picked)).toThrow()
      return () => [topic.git('rev-parse', 'CHERRY_PICK_HEAD'), topic.git('ls-files', '--unmerged')]
    },
  }

  test.each(Object.keys(WAYS))('%s', async (name) => {
    const { repo, create } = await start()
    const topic = await create('topic')
    const read = WAYS[name](topic)
    const before = read()
    await expect(call('cleanup.remove', topic)).rejects.toMatchObject({ code: 'unsaved-work' })
    expect(read()).toEqual(before)

    const { id } = await call('cleanup.remove', { worktreeId: topic.worktreeId, force: true })
    expect(existsSync(topic.path)).toBe(false)
    collectGarbage(repo)
    expect((await call('trash.restore', { id })).path).toBe(topic.path)
    expect(read()).toEqual(before)
  })
})

describe('what blocks even --force', () => {
  test('the main checkout, a base, a lock, a working agent, a worktree inside and a stranger’s process', async () => {
    const { repo, create } = await start()
    await call('agents.register', {
      name: 'busy',
      command: ['sh', '-c', 'while :; do echo working; sleep 0.2; done'],
    })
    await create('parent')
    await create('child', { base: 'parent' })
    repo.git('worktree', 'lock', (await create('locked')).path)
    repo.git('worktree', 'add', '-q', '--detach', join((await create('outer')).path, 'ignored/inner'))
    const sleeper = spawn('sleep', ['600'], { cwd: (await create('used')).path })
    onTestFinished(() => void sleeper.kill())
    const working = await create('working', { agent: 'busy' })
    await expect.poll(async () => (await call('agents.list', working))[0].state).toBe('working')

    const codes = {
      main: 'main-checkout',
      parent: 'base-branch',
      locked: 'worktree-locked',
      working: 'agent-working',
      outer: 'unsaved-work',
      used: 'worktree-in-use',
    }
    for (const [branch, code] of Object.entries(codes))
      expect((await spinney.json('remove', branch, '--force')).error?.code).toBe(code)
    expect(await spinney.json('list')).toHaveLength(7)
    await call('agents.close', { agentId: (await call('agents.list', working))[0].id })
  })
})

describe('an ordinary deletion', () => {
  test('asks nothing, keeps changed ignored files out of Git, and follows no link', async () => {
    const { repo, create, trust } = await start({
      '.spinney/worktree.json':
        '{"include": ["same.local", "env.local"], "setup": ["echo default > made.local"]}',
    })
    repo.write({ 'same.local': 'same', 'env.local': 'original' })
    await trust()
    const topic = await create('topic')
    const outside = new Checkout(temporaryFolder()).write({ precious: 'precious' })
    topic.write({
      'env.local': 'a changed secret',
      'made.local': 'edited',
      'node_modules/dep/index.js': 'dep',
    })
    symlinkSync(outside.path, join(topic.path, 'node_modules/linked'))
    const lost = topic.commit({ 'a.txt': 'only in the reflog' })
    topic.git('reset', '-q', '--hard', 'HEAD~1')
    await call('terminals.open', topic)

    const { id, branchDeleted } = JSON.parse(
      (await spinney.run(['--json', 'remove', 'topic'], { cwd: topic.path })).stdout,
    )
    expect(branchDeleted).toBe(true)
    await expect.poll(() => spinney.json('trash')).toMatchObject([{ bytes: expect.any(Number) }])
    expect(readdirSync(join(spinney.home, 'trash', id, 'checkout')).sort()).toEqual([
      'env.local',
      'made.local',
      'same.local',
    ])
    expect(readdirSync(dirname(topic.path))).not.toContain('topic')
    expect(outside.read('precious')).toBe('precious')
    collectGarbage(repo)
    expect(repo.git('cat-file', '-t', lost)).toBe('commit')
    expect(repo.git('cat-file', '--batch-all-objects', '--batch')).not.toContain('a changed secret')

    expect(await spinney.json('trash')).toMatchObject([
      { id, branch: 'topic', deletedAt: expect.any(String) },
    ])
    expect(await spinney.json('restore', id)).toMatchObject({
      branch: 'topic',
      managed: true,
      ports: { count: 100 },
    })
    expect(['same.local', 'env.local', 'made.local'].map((name) => topic.read(name))).toEqual([
      'same',
      'a changed secret',
      'edited',
    ])
    expect([await spinney.json('trash'), repo.git('for-each-ref', 'refs/spinney/trash')]).toEqual([[], ''])
  })

  test('keeps a pushed but unmerged branch, and deletes a remote one only when the remote base holds it', async () => {
    const repo = createRepository(FILES)
    const other = repo.addRemote()
    const { create } = await addProject(spinney, repo)
    for (const name of ['open', 'local-only', 'landed']) {
      const topic = await create(name)
      topic.commit({ [name]: name })
      topic.git('push', '-q', 'origin', name)
    }
    other.git('fetch', '-q')
    other.git('merge', '-q', '--squash', 'origin/landed')
    other.commit()
    other.git('push', '-q')
    expect(await spinney.json('remove', 'landed', '--remote')).toMatchObject({
      branchDeleted: true,
      remoteDeleted: true,
    })
    await spinney.json('merge', 'local-only', '--squash')
    expect(await spinney.json('proof', 'local-only')).toMatchObject({ verdict: 'held' })
    expect(await spinney.json('remove', 'local-only', '--remote')).toMatchObject({
      branchDeleted: true,
      remoteDeleted: false,
    })
    expect(await spinney.json('remove', 'open', '--remote')).toMatchObject({
      branchDeleted: false,
      remoteDeleted: false,
    })
    expect(repo.git('ls-remote', '--heads', 'origin').match(/heads\/.*/g)).toEqual([
      'heads/local-only',
      'heads/main',
      'heads/open',
    ])
    expect(repo.git('branch', '--format=%(refname:short)')).toBe('main\nopen')
  })

  test('stops at a failing clean-up step, and inspects again after a good one', async () => {
    const { create } = await start({
      '.spinney/worktree.json':
        '{"cleanup": ["test -f ok.local || { echo cannot drop; exit 4; }", "echo late > late.txt"]}',
    })
    await spinney.run(['trust'])
    const topic = await create('topic')
    expect((await spinney.json('remove', 'topic')).error).toMatchObject({
      code: 'cleanup-failed',
      message: expect.stringContaining('cannot drop'),
    })
    topic.write({ 'ok.local': '' })
    expect((await spinney.json('remove', 'topic')).error).toMatchObject({
      code: 'unsaved-work',
      message: expect.stringContaining('late.txt'),
    })
    rmSync(join(topic.path, 'late.txt'))
    expect(await spinney.json('remove', 'topic', '--skip-cleanup')).toMatchObject({ branchDeleted: true })
  })

  test('of a missing worktree leaves other missing ones registered', async () => {
    const { create } = await start()
    for (const name of ['gone', 'unplugged']) rmSync((await create(name)).path, { recursive: true })
    await spinney.json('remove', 'gone')
    expect(await spinney.json('list')).toMatchObject([{ branch: 'unplugged', missing: true }])
  })

  test('is restored beside a branch and folder that were taken meanwhile, and only for 30 days', async () => {
    const { repo, create } = await start()
    const topic = (await create('topic')).write({ 'a.txt': 'old work' })
    const [{ id }, expired] = [
      await call('cleanup.remove', { ...topic, force: true }),
      await call('cleanup.remove', await create('expired')),
    ]
    ;(await create('topic')).commit({ 'a.txt': 'new work' })
    const restored = await spinney.json('restore', id)
    expect([restored.branch, new Checkout(restored.path).read('a.txt'), topic.read('a.txt')]).toEqual([
      'topic-restored',
      'old work',
      'new work',
    ])

    const store = new DatabaseSync(join(spinney.home, 'spinney.db'), { timeout: 5000 })
    store.prepare('UPDATE trash SET deletedAt = ? WHERE id = ?').run(Date.now() - 31 * 864e5, expired.id)
    store.close()
    await expect
      .poll(async () => [await spinney.json('trash'), repo.git('for-each-ref', 'refs/spinney/trash')])
      .toEqual([[], ''])
  })
})

test('stale suggests merged, empty and idle worktrees, and no fresh or active one', async () => {
  const { repo, create } = await start()
  const daysAgo = (days: number) => ({
    ...process.env,
    GIT_COMMITTER_DATE: new Date(Date.now() - days * 864e5).toISOString(),
  })
  ;(await create('squashed')).commit({ 'one.txt': '1' })
  await spinney.json('merge', 'squashed', '--squash')
  await create('fresh')
  ;(await create('active')).commit({ 'two.txt': '2' })
  new Checkout((await create('idle')).path, daysAgo(31)).commit({ 'three.txt': '3' })
  new Checkout(repo.path, daysAgo(2)).git(
    'worktree',
    'add',
    '-q',
    '-b',
    'empty',
    join(temporaryFolder(), 'empty'),
  )
  const stale = await spinney.json('stale')
  expect(stale.map(({ branch, reason }) => `${branch} ${reason}`)).toEqual([
    'squashed merged',
    'idle idle',
    'empty no-commits',
  ])
  expect(stale[0].bytes).toBeGreaterThan(0)
})

describe('a SIGKILL of the host loses nothing', () => {
  /** Git's own hook stops the host at each change of a ref; the rename of the folder is seen from outside. */
  const MOMENTS = {
    'while saving': 'refs/spinney/trash',
    'as the folder goes': null,
    'as the branch goes': 'refs/heads/topic',
  }

  test.each(Object.entries(MOMENTS))('%s', async (_name, ref) => {
    const { spinney, call, repo, create, projectId } = await startProject(createRepository(FILES))
    const topic = (await create('topic')).write({ 'a.txt': 'unsaved', 'notes.local': 'notes' })
    const { pid } = await call('host.status', {})
    const hook = '.git/hooks/reference-transaction'
    if (ref)
      repo.write(
        { [hook]: `#!/bin/sh\n[ "$1" = committed ] && grep -q ${ref} && kill -9 ${pid}\nexit 0\n` },
        0o755,
      )
    const watcher = watch(dirname(topic.path), () => {
      if (!ref) process.kill(pid, 'SIGKILL')
      watcher.close()
    })
    await call('cleanup.remove', { worktreeId: topic.worktreeId, force: true }).catch(() => {})
    await expect.poll(async () => (await spinney.json('host', 'status')).pid).toBe(null)
    watcher.close()
    rmSync(join(repo.path, hook), { force: true })

    const [entry] = await call('trash.list', {})
    expect([Boolean(entry), existsSync(topic.path)]).toEqual(
      ref === 'refs/spinney/trash' ? [false, true] : [true, false],
    )
    if (entry) await call('trash.restore', entry)
    expect([topic.read('a.txt'), topic.read('notes.local'), topic.git('branch', '--show-current')]).toEqual([
      'unsaved',
      'notes',
      'topic',
    ])
    expect(await call('worktrees.list', { projectId })).toHaveLength(2)
    expect(repo.git('for-each-ref', 'refs/spinney/trash')).toBe('')
  })
})
