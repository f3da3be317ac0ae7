// Changes to one checkout never overlap, and none begins while it is being deleted.
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { HeldGit } from '../src/main/platform/git/held.ts'
import { createGit } from './support/git.ts'
import { startProject } from './support/project.ts'
import { Checkout, createRepository } from './support/repository.ts'
import { temporaryFolder } from './support/sandbox.ts'

/** A shell command that notes that it has begun, and then waits until the test lets it go on. */
function pause() {
  const folder = new Checkout(temporaryFolder())
  return {
    command: `touch ${folder.path}/begun; until [ -e ${folder.path}/go ]; do sleep 0.05; done`,
    begun: () => expect.poll(() => folder.has('begun')).toBe(true),
    go: () => folder.write({ go: '' }),
  }
}

const outcome = (work: Promise<unknown>) =>
  work.then(
    () => 'done',
    ({ code }) => code,
  )

test('only the Git that the gate lends changes a checkout, and only that one, for that long', async () => {
  const [repo, other] = [createRepository().write({ 'new.txt': '' }), createRepository()]
  const git = createGit()
  const held = new HeldGit(git, repo.path)
  for (const args of [
    ['add', '.'],
    ['-c', 'a.b=c', 'commit', '-m', 'x'],
    ['rebase', 'main'],
    ['reset', '--hard'],
  ])
    await expect(git.run(repo.path, args)).rejects.toThrow('outside its gate')
  const env = { GIT_INDEX_FILE: join(temporaryFolder(), 'index') }
  await git.run(repo.path, ['add', '.'], { env })
  await expect(git.run(repo.path, ['read-tree', '-m', '-u', 'HEAD'], { env })).rejects.toThrow(
    'outside its gate',
  )
  await expect(held.run(other.path, ['add', '.'])).rejects.toThrow('outside its gate')
  expect(repo.git('status', '--porcelain')).toBe('?? new.txt')
  await held.run(repo.path, ['add', '.'])
  held.giveBack()
  await expect(held.run(repo.path, ['reset'])).rejects.toThrow('outside its gate')
  expect(repo.git('status', '--porcelain')).toBe('A  new.txt')
})

test('a discard, a save, a plan’s commit and a landing’s commit wait for a rebase, in order', async () => {
  const { call, repo, create } = await startProject(createRepository({ 'a.txt': 'a\n' }))
  const topic = await create('topic')
  const { worktreeId } = topic
  topic.commit({ 'topic.txt': '' }, 'Topic')
  repo.commit({ 'base.txt': '' }, 'Base')
  const hook = pause()
  repo.write({ '.git/hooks/post-checkout': `#!/bin/sh\n${hook.command}\n` }, 0o755)
  const { version } = await call('files.read', { worktreeId, path: 'a.txt' })

  const rebase = call('merge.update', { worktreeId, rebase: true })
  await hook.begun()
  const others = [
    call('files.write', { worktreeId, path: 'a.txt', text: 'saved\n', version }),
    call('review.discard', { worktreeId, paths: ['a.txt'] }),
    call('threads.commit', { worktreeId, path: 'plan.md' }),
  ].map(outcome)
  // Its answer shows that the host has taken in the calls before it.
  await call('review.summary', { worktreeId })
  hook.go()
  expect(await Promise.all([outcome(rebase), ...others])).toEqual(['done', 'done', 'done', 'done'])
  expect(topic.git('log', '--format=%s').split('\n')).toEqual([
    'Write down the plan: General',
    'Topic',
    'Base',
    'Start',
  ])
  expect([topic.git('status', '--porcelain'), topic.git('branch', '--show-current')]).toEqual(['', 'topic'])
})

test('a merge waits for a commit in the base’s checkout', async () => {
  const { call, repo, create, projectId } = await startProject()
  const topic = await create('topic')
  topic.commit({ 'topic.txt': '' }, 'Topic')
  const hook = pause()
  repo.write({ 'main.txt': '' }).write({ '.git/hooks/pre-commit': `#!/bin/sh\n${hook.command}\n` }, 0o755)
  const [main] = await call('worktrees.list', { projectId })
  const commit = call('review.commit', { worktreeId: main.id, message: 'Main' })
  await hook.begun()
  const merge = call('merge.run', { worktreeId: topic.worktreeId })
  await call('review.summary', topic)
  hook.go()
  expect(await Promise.all([commit, merge].map(outcome))).toEqual(['done', 'done'])
  expect([repo.git('ls-files'), repo.git('status', '--porcelain')]).toEqual([
    'README.md\nmain.txt\ntopic.txt',
    '',
  ])
})

test('a deletion waits for the change under way, refuses later ones, and opens the gate again if it fails', async () => {
  const cleanup = pause()
  const setup = JSON.stringify({ cleanup: [`${cleanup.command}; test ! -e stay`] })
  const { call, repo, create, trust } = await startProject(
    createRepository({ '.spinney/worktree.json': setup }),
  )
  await trust()
  const topic = await create('topic')
  const { worktreeId } = topic
  const hook = pause()
  repo.write({ '.git/hooks/pre-commit': `#!/bin/sh\n${hook.command}\n` }, 0o755)
  topic.write({ stay: '' })
  const commit = call('review.commit', { worktreeId, message: 'Work' })
  await hook.begun()
  const removal = outcome(call('cleanup.remove', { worktreeId, force: true }))
  hook.go()
  await cleanup.begun()
  expect((await commit).commit).toBe(repo.git('rev-parse', 'topic'))

  const refused = [
    call('review.discard', { worktreeId, paths: ['stay'] }),
    call('merge.update', { worktreeId }),
    call('threads.commit', { worktreeId }),
    call('landing.add', { worktreeIds: [worktreeId], commit: true }),
    call('creation.rerun', { worktreeId }),
    call('cleanup.remove', { worktreeId, force: true }),
  ]
  expect(await Promise.all(refused.map(outcome))).toEqual(refused.map(() => 'being-deleted'))
  cleanup.go()
  expect(await removal).toBe('cleanup-failed')
  expect(await outcome(call('threads.commit', { worktreeId }))).toBe('done')
})

test('a hook that calls Spinney for its own checkout is let in, but cannot delete it', async () => {
  const { spinney, repo, create } = await startProject()
  const topic = await create('topic')
  const command = `${spinney.home}/bin/spinney --json`
  const log = new Checkout(temporaryFolder())
  repo.write(
    {
      '.git/hooks/post-merge': `#!/bin/sh\n${command} plan commit\n`,
      '.git/hooks/post-commit': `#!/bin/sh\n[ -e ${log.path}/removal ] || ${command} remove topic --force > ${log.path}/removal\n`,
    },
    0o755,
  )
  topic.write({ 'topic.txt': '' })
  expect(await spinney.json('merge', 'topic', '--commit')).toMatchObject({ base: 'main' })
  expect(JSON.parse(log.read('removal')).error.message).toContain('A Git hook cannot delete')
  expect(repo.git('ls-files')).toBe('README.md\ndocs/plans/general.md\ntopic.txt')
})
