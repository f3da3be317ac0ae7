// Nothing of a stranger's pull request runs until the user trusts it, whatever Git is set up to run.
import { readdirSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { startGitHub } from './support/github.ts'
import { addProject, startSpinney } from './support/project.ts'
import { Checkout, createRepository } from './support/repository.ts'
import { temporaryFolder } from './support/sandbox.ts'

/** All of githooks(5). */
const HOOKS =
  `applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit prepare-commit-msg commit-msg
  post-commit pre-rebase post-checkout post-merge pre-push pre-receive update proc-receive post-receive post-update
  reference-transaction push-to-checkout pre-auto-gc post-rewrite sendemail-validate fsmonitor-watchman p4-changelist
  p4-prepare-changelist p4-post-changelist p4-pre-submit post-index-change`.split(/\s+/)

/** Each names a file of the checkout. Only the fork has them, so elsewhere they do nothing. */
const optional = (script: string, otherwise: string) =>
  `if [ -e hooks/${script} ]; then hooks/${script}; fi; ${otherwise}`
const SETTINGS = {
  'core.hooksPath': 'hooks',
  'core.fsmonitor': optional('monitor', 'false'),
  'filter.shout.clean': optional('clean', 'tr A-Z a-z'),
  'filter.shout.smudge': optional('smudge', 'tr a-z A-Z'),
  'filter.shout.required': 'true',
  'merge.own.driver': optional('driver', 'git merge-file %A %O %B'),
  'diff.own.textconv': optional('textconv', 'cat'),
  'diff.own.command': optional('differ', 'true'),
}

test('no hook, filter, monitor or driver of a fork runs in anything that Spinney does there', async () => {
  const github = await startGitHub()
  onTestFinished(() => github.stop())
  const { model } = github
  const lines = '1\n2\n3\n4\n5\n6\n7\n8\n9\n'
  const { spinney, call, repo, projectId } = await addProject(
    startSpinney({ ...process.env, ...github.env }),
    model.host(createRepository({ 'both.txt': lines })),
  )
  const marks = temporaryFolder()
  const programs = [...HOOKS, 'monitor', 'clean', 'smudge', 'driver', 'textconv', 'differ']
  const stranger = model
    .clone()
    .write(
      Object.fromEntries(programs.map((name) => [`hooks/${name}`, `#!/bin/sh\ntouch ${marks}/${name}\n`])),
      0o755,
    )
  stranger.commit({
    '.gitattributes': '*.loud filter=shout\n*.txt merge=own diff=own\n',
    'a.loud': 'quiet\n',
    'edited.loud': 'quiet\n',
    'both.txt': lines.replace('1', 'fork'),
  })
  model.host(stranger, 'guest/shop', 'fork')
  model.addPull('From outside', 'main', { repository: 'guest/shop' })
  for (const [key, value] of Object.entries(SETTINGS)) repo.git('config', key, value)
  const ran = () => readdirSync(marks)
  const run = async (...args: string[]) => {
    const result = await spinney.json(...args)
    expect([args, result?.error, ran()]).toEqual([args, undefined, []])
    return result
  }

  const { id: worktreeId, path } = await run('new', '--pr', '1')
  const fork = new Checkout(path).write({ 'new.loud': 'new\n', 'both.txt': lines.replace('1', 'mine') })
  const paths = ['new.loud', 'both.txt']
  await call('review.changes', { worktreeId, scope: 'all' })
  await call('review.diff', { worktreeId, scope: 'uncommitted', path: 'both.txt', oldPath: null })
  await call('review.markViewed', { worktreeId, scope: 'all', paths, viewed: true })
  await call('review.stage', { worktreeId, paths })
  await call('review.unstage', { worktreeId, paths })
  await call('review.undoDiscard', { worktreeId, ...(await call('review.discard', { worktreeId, paths })) })
  await call('conflicts.forecast', { projectId, fresh: true })
  await call('cleanup.assess', { projectId })
  await call('review.commit', { worktreeId, message: 'Mine' })
  await call('review.amend', { worktreeId, message: 'Mine, amended' })
  await run('-C', path, 'plan', 'commit')
  repo.commit({ 'both.txt': lines.replace('9', 'base') })
  await run('update', 'pr-1', '--rebase')
  repo.commit({ 'both.txt': lines.replace('9', 'base').replace('5', 'again') })
  await run('update', 'pr-1')
  expect(fork.read('both.txt')).toBe('mine\n2\n3\n4\nagain\n6\n7\n8\nbase\n')
  await run('push', 'pr-1', '--force')
  fork.write({ 'edited.loud': 'my edit\n' })
  const refused = async (...args: string[]) =>
    (await spinney.json('new', ...args, '--agent', 'none')).error?.code
  expect(await refused('child', '--base', 'pr-1')).toBe('fork-not-trusted')
  const removed = await run('remove', 'pr-1', '--force')
  expect([await refused('pr-1'), await refused('child', '--base', 'pr-1~1')]).toEqual([
    'fork-not-trusted',
    'fork-not-trusted',
  ])
  await run('new', 'unrelated', '--agent', 'none')
  await run('restore', removed.id)
  expect(fork.read('a.loud')).toBe('quiet\n')

  // The control: once it is trusted they do run, and its files are as the filter makes them.
  await spinney.json('retry', 'pr-1', '--trust-fork')
  expect([fork.read('a.loud'), fork.read('edited.loud')]).toEqual(['QUIET\n', 'my edit\n'])
  await spinney.json('-C', path, 'plan', 'commit', 'second.md')
  expect(ran()).toEqual(expect.arrayContaining(['smudge', 'monitor', 'post-index-change', 'pre-commit']))
  expect(await refused('child', '--base', 'pr-1')).toBeUndefined()
})
