// With reftable, refs and reflogs are no files of their own.
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { addProject, startSpinney } from '../support/project.ts'
import { createRepository } from '../support/repository.ts'
import { isolatedEnvironment, temporaryFolder } from '../support/sandbox.ts'

async function start() {
  const root = temporaryFolder()
  const env = { ...isolatedEnvironment(root), GIT_DEFAULT_REF_FORMAT: 'reftable' }
  symlinkSync(process.env.VITEST_REFTABLE_GIT!, join(root, 'bin/git'))
  const project = await addProject(startSpinney(env), createRepository({ 'a.txt': 'a' }, { env }))
  const { path, worktreeId } = await project.create('topic')
  expect(project.repo.git('rev-parse', '--show-ref-format')).toBe('reftable')
  const git = (...args: string[]) => project.repo.git('-C', path, ...args)
  return { ...project, git, worktreeId }
}

test('a commit that only the reflog holds survives, and a paused cherry-pick is noticed', async () => {
  const { call, repo, git, worktreeId } = await start()
  git('switch', '-q', '--detach')
  git('commit', '-q', '--allow-empty', '-m', 'Lone')
  const lone = git('rev-parse', 'HEAD')
  git('switch', '-q', 'topic')
  const { id } = await call('cleanup.remove', { worktreeId })
  repo.git('gc', '-q', '--prune=now')
  await call('trash.restore', { id })
  expect(git('log', '--walk-reflogs', '--format=%H')).toContain(lone)

  expect(() => git('cherry-pick', lone)).toThrow()
  expect(await call('contents.unsaved', { worktreeId })).toMatchObject([
    { text: 'A cherry-pick in progress' },
  ])
})

test('the watcher sees a worktree switch its branch, and its base move', async () => {
  const { call, repo, git, projectId, worktreeId } = await start()
  let touches = 0
  const onItem = (event) => (touches += Number(event.topic === 'review' && event.worktreeId === worktreeId))
  call('host.events', {}, { onItem }).catch(() => {})
  call('host.watch', {}).catch(() => {})
  await expect.poll(() => touches).toBeGreaterThan(0)

  git('branch', 'other')
  git('symbolic-ref', 'HEAD', 'refs/heads/other')
  await expect.poll(async () => (await call('worktrees.known', { projectId }))[1].branch).toBe('other')
  await call('host.status', {})
  const before = touches
  repo.git('commit', '-q', '--allow-empty', '-m', 'The base moves')
  await expect.poll(() => touches).toBeGreaterThan(before)
})
