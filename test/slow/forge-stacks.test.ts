// A parent is merged on the forge while no window is open, so Spinney has heard nothing of it.
import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startOnGitHub } from '../support/github-project.ts'
import { temporaryFolder } from '../support/sandbox.ts'

async function stackWithPulls() {
  const signs = temporaryFolder()
  const [hold, began] = [join(signs, 'hold'), join(signs, 'began')]
  const checks = [`touch ${began}; while [ -e ${hold} ]; do sleep 0.1; done`, '! test -e child -a -e duty']
  const project = await startOnGitHub({ '.spinney/worktree.json': JSON.stringify({ checks }) })
  const { spinney, model, create } = project
  await spinney.json('trust')
  const parent = await create('parent')
  parent.commit({ parent: 'mine\n' }, 'Parent')
  const child = await create('child', { base: 'parent' })
  const head = child.commit({ child: 'child\n' }, 'Child')
  for (const name of ['parent', 'child']) await spinney.json('pr', name)
  model.setCheckRun(head, 'tests', 'SUCCESS')
  const [lower, upper] = model.tickets
  return { ...project, parent, child, lower, upper, hold, began }
}

test('a child is not merged into a parent that the forge has merged', async () => {
  const { model, lower, upper, failure } = await stackWithPulls()
  model.squash(lower)
  expect((await failure('merge', 'child'))?.code).toBe('not-pushed')
  expect(upper).toMatchObject({ state: 'OPEN', base: 'main' })
})

test.each(['before', 'during'])(
  'a child is tested on main if its parent merges %s its checks',
  async (when) => {
    const { spinney, model, lower, upper, hold, began } = await stackWithPulls()
    const colleague = model.clone()
    colleague.commit({ duty: '' })
    colleague.git('push', '-q')
    if (when === 'before') model.squash(lower)
    writeFileSync(hold, '')
    const landing = spinney.run(['land', 'child'])
    await expect.poll(() => existsSync(began)).toBe(true)
    if (when === 'during') model.squash(lower)
    rmSync(hold)
    const { stdout, stderr } = await landing
    expect(stdout + stderr).toContain('main alone passes')
    expect(upper).toMatchObject({ state: 'OPEN', base: 'main' })
  },
)

test('a child follows a parent that was edited on the forge, merged and deleted there', async () => {
  const { spinney, model, child, lower, failure } = await stackWithPulls()
  const reviewer = model.clone()
  reviewer.git('checkout', '-q', 'parent')
  reviewer.commit({ parent: 'suggested\n' })
  reviewer.git('push', '-q')
  model.headOf(lower)
  model.squash(lower)
  model.bare().git('branch', '-D', 'parent')
  await spinney.json('update', 'child')
  expect([child.git('log', '--format=%s', 'origin/main..'), child.read('parent')]).toEqual([
    'Child',
    'suggested\n',
  ])
  expect((await failure('update', 'parent', '--remote')).message).toBe('origin has no branch parent.')
})

test('a child that someone merged into its dead parent keeps its commits', async () => {
  const { spinney, model, child, lower, upper } = await stackWithPulls()
  model.squash(lower)
  model.bare().git('update-ref', 'refs/heads/parent', 'refs/heads/child')
  Object.assign(upper, { state: 'MERGED', mergeCommit: child.git('rev-parse', 'HEAD') })
  await spinney.json('update', 'child')
  expect(child.git('log', '--format=%s', 'origin/main..')).toBe('Child')
  expect((await spinney.json('proof', 'child')).verdict).toBe('not-held')
})

test('a child leaves a merged parent that has got another commit since', async () => {
  const { spinney, model, parent, child, lower, upper } = await stackWithPulls()
  model.squash(lower)
  parent.commit({ late: '' })
  await spinney.json('update', 'child')
  expect([child.git('log', '--format=%s', 'origin/main..'), upper.base]).toEqual(['Child', 'main'])
})

test('a child whose parent has no worktree follows when the forge retargets it', async () => {
  const { spinney, model, repo } = await startOnGitHub()
  const colleague = model.clone()
  for (const name of ['lower', 'upper']) {
    colleague.git('checkout', '-q', '-b', name)
    colleague.commit({ [name]: name }, name)
    colleague.git('push', '-q', 'origin', name)
  }
  const [lower, upper] = [model.addPull('Lower', 'lower'), model.addPull('Upper', 'upper', { base: 'lower' })]
  await spinney.json('new', '--pr', '2', '--agent', 'none')
  model.squash(lower)
  upper.base = 'main'
  expect((await spinney.json('update', 'upper')).from).toBe('main')
  expect(repo.git('log', '--format=%s', 'origin/main..upper')).toBe('upper')
})
