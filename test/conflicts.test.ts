import { execFile } from 'node:child_process'
import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { afterAll, expect, test } from 'vitest'
import { registerListener } from './support/listener.ts'
import { addProject } from './support/project.ts'
import { createRepository } from './support/repository.ts'
import { temporaryFolder } from './support/sandbox.ts'
import { Spinney } from './support/spinney.ts'

const trace = join(temporaryFolder(), 'trace')
const spinney = new Spinney({ ...process.env, GIT_TRACE: trace })
const { call } = spinney
afterAll(() => spinney.stop())

const TEXT = Array.from({ length: 30 }, (_, index) => `line ${index + 1}\n`).join('')
const edit = (line: number, text: string) => ({ 'a.txt': TEXT.replace(`line ${line}\n`, `${text}\n`) })

/** How many such commands Git itself says that the work took. */
async function gitCallsIn(work: () => Promise<unknown>, commands: RegExp) {
  writeFileSync(trace, '')
  await work()
  return readFileSync(trace, 'utf8').match(commands)?.length ?? 0
}
const mergesIn = (work: () => Promise<unknown>) => gitCallsIn(work, / merge-tree /g)

test('uncommitted edits to one line are forecast, distant ones are not, and nothing is touched', async () => {
  const { repo, create, projectId } = await addProject(
    spinney,
    createRepository({ 'a.txt': TEXT }, { name: 'sh:"op' }),
  )
  const listener = await registerListener(spinney)
  const one = (await create('one', { agent: 'listener' })).write(edit(2, 'one'))
  const two = (await create('two', { agent: 'listener' })).write(edit(2, 'two'))
  const far = (await create('far')).write(edit(28, 'far'))
  const apart = (await create('apart')).write({ 'b.txt': 'b' })
  await create('idle')
  const state = () => [
    repo.git('count-objects', '-v'),
    repo.git('for-each-ref'),
    ...[one, two, far].map((each) => [
      statSync(each.git('rev-parse', '--git-path', 'index')).mtimeMs,
      each.read('a.txt'),
    ]),
  ]
  const before = state()
  const forecast = () => call('conflicts.forecast', { projectId })

  expect(await mergesIn(forecast)).toBe(3)
  expect(await spinney.json('conflicts')).toEqual({
    pairs: [{ a: 'one', b: 'two', files: ['a.txt'] }],
    order: ['far', 'apart', 'one', 'two'],
  })
  expect(await call('conflicts.lines', { projectId, aId: two.worktreeId, bId: one.worktreeId })).toEqual([
    { path: 'a.txt', regions: [{ line: 2, a: 'two\n', b: 'one\n' }] },
  ])
  expect(state()).toEqual(before)
  expect(await mergesIn(forecast)).toBe(0)
  apart.write({ 'b.txt': 'again' })
  expect(await mergesIn(forecast)).toBe(0)
  far.write(edit(27, 'far'))
  expect(await mergesIn(forecast)).toBe(2)

  expect(await call('conflicts.whoChanges', { ...one, path: join(one.path, 'a.txt') })).toMatchObject([
    { branch: 'two', paths: ['a.txt'], conflicts: ['a.txt'] },
    { branch: 'far', conflicts: [] },
  ])
  await call('conflicts.tell', { worktreeId: one.worktreeId, otherId: two.worktreeId })
  await expect
    .poll(() => listener.heard(one.worktreeId))
    .toMatch(/with those on two\. Yours is expected to land first.* Yours: > one Theirs: > two/)
  await expect.poll(() => listener.heard(two.worktreeId)).toMatch(/with those on one\. Theirs is expected/)
})

test('untracked files, deletions, folders and the base clash too, and merged work does not', async () => {
  const { repo, create } = await addProject(spinney, createRepository({ 'a.txt': TEXT, 'old.txt': 'old\n' }))
  const [one, two, squashed] = [await create('one'), await create('two'), await create('squashed')]
  squashed.commit(edit(20, 'squashed'))
  await spinney.json('merge', 'squashed', '--squash')
  repo.commit({ 'a.txt': edit(20, 'reworked')['a.txt'].replace('line 2\n', 'base\n') })
  const late = (await create('late')).write({ 'old.txt': 'old\n', 'late.txt': '' })
  one.write({ 'new.txt': 'one', 'old.txt': 'edited\n', thing: 'a file', ...edit(2, 'one') })
  two.write({ 'new.txt': 'two', 'thing/inside': 'a folder' }).git('init', '-q', 'nested')
  rmSync(join(two.path, 'old.txt'))
  late.write({ 'new.txt': 'one' })

  const { pairs, order } = await spinney.json('conflicts')
  expect(pairs).toEqual([
    { a: 'one', b: 'main', files: ['a.txt'] },
    { a: 'one', b: 'two', files: ['new.txt', 'old.txt', 'thing'] },
    { a: 'two', b: 'late', files: ['new.txt'] },
  ])
  expect(order).toEqual(['late', 'one', 'two'])
})

test('an agent’s `git add` never fails while the forecast runs', async () => {
  const { create, projectId } = await addProject(spinney, createRepository({ 'a.txt': TEXT }))
  const busy = await create('busy')
  ;(await create('other')).write(edit(2, 'other'))
  const loop =
    'for i in $(seq 150); do echo $i > a.txt; echo > new-$i; rm -f new-$((i-1)); git add -A || exit 1; [ $((i % 30)) = 0 ] && { git commit -qm $i || exit 1; }; sleep 0.01; done; true'
  let running = true
  const agent = promisify(execFile)('sh', ['-c', loop], { cwd: busy.path }).finally(() => (running = false))
  let clashes = 0
  while (running) clashes += (await call('conflicts.forecast', { projectId })).pairs.length
  expect([(await agent).stderr, clashes > 1]).toEqual(['', true])
})

test('while it watches, the forecast asks Git nothing of a worktree that is as it was', async () => {
  const { create, projectId } = await addProject(spinney, createRepository({ 'a.txt': TEXT }))
  const [one, two] = [await create('one'), await create('two')]
  one.commit(edit(2, 'one'))
  two.commit(edit(2, 'two'))
  void call('host.watch', {}).catch(() => {})
  const forecast = () => call('conflicts.forecast', { projectId, fresh: false })
  const asked = () => gitCallsIn(forecast, / (cat-file|status) /g)

  await expect.poll(asked).toBe(0)
  two.git('bisect', 'start')
  await expect.poll(forecast).toMatchObject({ skipped: [{ why: 'A bisect is in progress.' }] })
  two.git('bisect', 'reset')
  await expect.poll(forecast).toMatchObject({ skipped: [], pairs: [{ files: ['a.txt'] }] })
  await expect.poll(asked).toBe(0)
  expect(() => two.git('cherry-pick', 'one')).toThrow()
  await expect.poll(forecast).toMatchObject({ skipped: [{ why: 'A cherry-pick is in progress.' }] })
})
