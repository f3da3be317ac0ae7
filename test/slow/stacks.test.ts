// Worktrees that build on each other.
import { afterAll, expect, test } from 'vitest'
import { addProject } from '../support/project.ts'
import { createRepository, type Checkout } from '../support/repository.ts'
import { Spinney } from '../support/spinney.ts'

const spinney = new Spinney()
const { call } = spinney
afterAll(() => spinney.stop())

const subjects = (checkout: Checkout, range: string) =>
  checkout.git('log', '--format=%s', range).split('\n').filter(Boolean)

/** The child edits the line that the parent wrote, so the parent's commits conflict if they are applied twice. */
async function stack() {
  const project = await addProject(spinney, createRepository({ a: 'start\n' }))
  const parent = await project.create('parent')
  parent.commit({ a: 'first\n' }, 'First')
  parent.commit({ a: 'second\n' }, 'Second')
  const child = await project.create('child', { base: 'parent' })
  child.commit({ a: 'child\n' }, 'Child')
  return { ...project, parent, child }
}
const baseOf = async (branch: string) =>
  (await spinney.json('list')).find((worktree) => worktree.branch === branch).base

test.each(['land', 'merge'])('after `%s --squash`, children follow with their own commits', async (verb) => {
  const { repo, child, create } = await stack()
  const grandchild = await create('grandchild', { base: 'child' })
  grandchild.commit({ a: 'grandchild\n' }, 'Grandchild')
  await spinney.json(verb, 'parent', '--squash')
  await expect.poll(() => subjects(repo, 'main..grandchild')).toEqual(['Grandchild', 'Child'])
  expect([await baseOf('child'), await baseOf('grandchild'), child.read('a')]).toEqual([
    'main',
    'child',
    'child\n',
  ])
  await spinney.json(verb, 'child')
  expect(repo.read('a')).toBe('child\n')
})

test('a stack that is queued together lands on the real base', async () => {
  const { repo } = await stack()
  expect((await spinney.run(['land', 'parent', 'child', '--squash'])).code).toBe(0)
  expect([repo.read('a'), subjects(repo, 'main').length]).toEqual(['child\n', 3])
})

test('a child with uncommitted edits is left as it is, shows its own work, and moves when it is merged', async () => {
  const { repo, child } = await stack()
  const before = child.write({ a: 'edited\n' }).git('rev-parse', 'HEAD')
  await spinney.json('merge', 'parent', '--squash')
  expect([await baseOf('child'), child.git('rev-parse', 'HEAD'), child.read('a')]).toEqual([
    'main',
    before,
    'edited\n',
  ])
  const diff = await call('review.diff', {
    worktreeId: child.worktreeId,
    scope: 'all',
    path: 'a',
    oldPath: null,
  })
  expect(JSON.stringify(diff)).toContain('second')
  await spinney.json('merge', 'child', '--commit')
  expect(repo.read('a')).toBe('edited\n')
})

test('a child follows a parent that was rewritten, without the commit that it dropped', async () => {
  const { repo, parent, child } = await stack()
  parent.commit({ secret: 'key' }, 'Mistake')
  await spinney.json('update', 'child', '--rebase')
  parent.git('reset', '--hard', 'HEAD^')
  parent.commit({ b: 'b' }, 'Instead')
  await spinney.json('update', 'child')
  expect([subjects(repo, 'parent..child'), child.has('secret'), child.has('b')]).toEqual([
    ['Child'],
    false,
    true,
  ])
})

test('a child that cannot move keeps its commits and hidden edits, and never lands its parent’s', async () => {
  const { repo, parent, child } = await stack()
  child.commit({ local: 'shared\n' }, 'Local')
  child.write({ local: 'only here\n' }).git('update-index', '--assume-unchanged', 'local')
  const before = child.git('rev-parse', 'HEAD')
  repo.commit({ other: 'x' })
  parent.git('reset', '-q', '--hard', 'HEAD^')
  parent.commit({ a: 'rewritten\n' })
  expect((await spinney.json('merge', 'child')).error).toBeDefined()
  expect([child.git('rev-parse', 'HEAD'), child.read('local'), child.git('status', '-s', '-b')]).toEqual([
    before,
    'only here\n',
    '## child',
  ])
})

test('a child stays on a parent whose rebase is paused, and follows when that ends', async () => {
  const { repo, parent, child } = await stack()
  repo.commit({ a: 'clash\n' })
  expect((await spinney.run(['update', 'parent', '--rebase'])).code).not.toBe(0)
  expect((await spinney.run(['merge', 'child'])).stderr).toContain('parent is being rebased')
  expect([await baseOf('child'), subjects(child, 'parent..child')]).toEqual(['parent', ['Child']])
  await spinney.json('update', 'parent', '--mine', 'a')
  await spinney.json('update', 'parent', '--continue')
  const tip = parent.git('rev-parse', 'HEAD')
  await expect.poll(() => repo.git('rev-parse', 'child^')).toBe(tip)
})

test('a base is changed with the own commits only, and never into a circle', async () => {
  const { repo, create } = await stack()
  const side = await create('side', { base: 'parent' })
  side.commit({ side: 'side' }, 'Side')
  expect((await spinney.json('base', 'parent', 'side')).error.code).toBe('base-cycle')
  expect((await spinney.json('base', 'side', 'nowhere')).error).toBeDefined()
  expect(await baseOf('side')).toBe('parent')
  for (let times = 0; times < 2; times++) await spinney.json('base', 'side', 'main')
  expect([await baseOf('side'), subjects(repo, 'main..side'), side.read('a')]).toEqual([
    'main',
    ['Side'],
    'start\n',
  ])
})

test.each(['land', 'update'])(
  'a commit after a squash does not conflict with its own work in `%s`',
  async (verb) => {
    const { repo, create } = await addProject(spinney, createRepository({ a: 'start\n' }))
    const topic = await create('topic')
    topic.commit({ a: 'first\n' })
    topic.commit({ a: 'second\n' })
    await spinney.json('merge', 'topic', '--squash')
    topic.commit({ a: 'third\n' }, 'Third')
    expect((await spinney.run([verb, 'topic'])).code).toBe(0)
    expect([topic.read('a'), subjects(repo, 'topic')]).toEqual(['third\n', ['Third', 'topic', 'Start']])
  },
)

test.each([true, false])('a child stays on a parent that is renamed (pushed: %s)', async (isPushed) => {
  const { repo, parent } = await stack()
  if (isPushed) {
    repo.addRemote()
    await spinney.json('push', 'parent')
  }
  parent.git('branch', '-m', 'renamed')
  await spinney.json('merge', 'child')
  expect([await baseOf('child'), parent.read('a'), repo.read('a')]).toEqual(['renamed', 'child\n', 'start\n'])
})

test('a change of base that is given up or refused leaves the old base', async () => {
  const { child, repo } = await stack()
  expect((await spinney.run(['base', 'child', 'main'])).stderr).toContain('paused')
  expect((await spinney.run(['list'])).stdout).toMatch(/^child\b.*\brebasing\b/m)
  await spinney.json('update', 'child', '--abort')
  expect([await baseOf('child'), (await spinney.json('update', 'child')).commits]).toEqual(['parent', 0])

  repo.commit({ notes: 'tracked on main' })
  child.commit({ '.gitignore': 'notes\n' })
  child.write({ notes: 'mine' })
  expect((await spinney.run(['base', 'child', 'main'])).stderr).toContain('notes')
  expect([await baseOf('child'), child.read('notes')]).toEqual(['parent', 'mine'])
})

test.each([false, true])(
  'a child whose merge holds a resolution moves once (conflict: %s)',
  async (clashes) => {
    const { repo, parent, child } = await stack()
    parent.commit({ a: 'third\n', draft: 'only for a while' })
    await spinney.run(['update', 'child'])
    child.write({ a: 'both\n' })
    await spinney.json('update', 'child', '--continue')
    parent.git('rm', '-q', 'draft')
    parent.commit(clashes ? { a: 'fourth\n' } : {})
    await spinney.json('land', 'parent', '--squash')
    if (clashes) {
      expect((await spinney.run(['update', 'child'])).stderr).toContain('paused')
      expect(await call('review.paused', child)).toMatchObject({ mine: 'child', theirs: 'main' })
      await spinney.json('update', 'child', '--mine', 'a', '--continue')
    }
    const head = child.git('rev-parse', 'HEAD')
    await spinney.json('update', 'child')
    expect(child.git('rev-parse', 'HEAD')).toBe(head)
    repo.commit({ later: '' })
    expect((await spinney.run(['land', 'child', '--squash'])).code).toBe(0)
    expect([repo.read('a'), repo.has('draft')]).toEqual(['both\n', false])
  },
)

test.each([[], ['--squash']])(
  'work merged into a parent still moves to a base that lacks it %s',
  async (...flags) => {
    const { repo, create } = await stack()
    const side = await create('side', { base: 'parent' })
    side.commit({ side: 'side' }, 'Side')
    await spinney.json('merge', 'side', ...flags)
    await spinney.json('base', 'side', 'main')
    expect(subjects(repo, 'main..side')).toEqual(['Side'])
  },
)

test('a branch is split by starting a child and resetting the parent', async () => {
  const { repo, parent, create } = await stack()
  const upper = await create('upper', { base: 'parent' })
  parent.git('reset', '-q', '--hard', 'HEAD^')
  parent.commit({ b: 'b' }, 'Other')
  await spinney.json('update', 'upper', '--rebase')
  expect(subjects(repo, 'parent..upper')).toEqual(['Second'])
  expect(upper.read('a')).toBe('second\n')
})

test('a child waits while its parent is between a soft reset and the next commit', async () => {
  const { repo, parent, create } = await stack()
  const side = await create('side', { base: 'parent' })
  const head = side.commit({ side: 'side' }, 'Side')
  parent.git('reset', '--soft', 'HEAD^')
  await spinney.json('update', 'parent')
  expect(side.git('rev-parse', 'HEAD')).toBe(head)
  parent.commit({ a: 'again\n' }, 'Again')
  await spinney.json('update', 'parent')
  expect([subjects(repo, 'parent..side'), side.read('a')]).toEqual([['Side'], 'again\n'])
})

test.each([['--squash'], []])(
  'a child that was rebased on main by hand still moves alone %s',
  async (...flags) => {
    const { repo, parent, child, create } = await stack()
    parent.commit({ extra: 'extra' }, 'Extra')
    await spinney.json('update', 'child', '--rebase')
    child.git('rm', '-q', 'extra')
    child.commit({}, 'No extra')
    const side = await create('side', { base: 'parent' })
    side.commit({ side: 'side' }, 'Side')
    repo.commit({ news: 'news' })
    for (const each of [child, side]) each.git('rebase', '-q', 'main')
    await spinney.json('base', 'side', 'main')
    expect(subjects(repo, 'main..side')).toEqual(['Side'])
    expect((await spinney.run(['land', 'parent', 'child', ...flags])).code).toBe(0)
    expect([repo.read('a'), repo.has('extra')]).toEqual(['child\n', false])
  },
)

test('a child that is queued with its parent waits for it, and stays out if that fails', async () => {
  const { repo, parent } = await stack()
  const before = parent.git('rev-parse', 'HEAD')
  repo.commit({ a: 'clash\n' })
  const { stdout, stderr } = await spinney.run(['land', 'child', 'parent'])
  expect(stdout + stderr).toContain('parent, which it builds on, did not land')
  expect(parent.git('rev-parse', 'HEAD')).toBe(before)
})

test.each([false, true])('what a pushed parent has dropped stays out (replaced: %s)', async (isReplaced) => {
  const { repo, parent } = await stack()
  repo.addRemote()
  parent.commit({ secret: 'key' }, 'Mistake')
  await spinney.json('update', 'child', '--rebase')
  await spinney.json('push', 'parent')
  parent.git('reset', '-q', '--hard', 'HEAD^')
  if (isReplaced) parent.commit({ b: 'b' })
  expect((await spinney.run(['land', 'child'])).code).toBe(0)
  expect([parent.read('a'), parent.has('secret')]).toEqual(['child\n', false])
})

test('a child that came with commits of its own is not taken for a split', async () => {
  const { repo, parent, create } = await stack()
  const tree = parent.write({ theirs: 'theirs' }).git('add', 'theirs') + parent.git('write-tree')
  repo.git('branch', 'theirs', repo.git('commit-tree', '-p', 'parent', '-m', 'Theirs', tree))
  await create('theirs', { base: 'parent' })
  parent.git('reset', '-q', '--hard', 'HEAD^')
  await spinney.json('update', 'theirs')
  expect(subjects(repo, 'parent..theirs')).toEqual(['Theirs'])
})
