// Whatever is done to a stack of three, a branch's work is in it or in one that it was merged into, and it comes to
// rest and can land. What a parent amended away never reaches main.
import * as fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { addProject } from '../support/project.ts'
import { createRepository } from '../support/repository.ts'
import { Spinney } from '../support/spinney.ts'

/** Each takes a few seconds, so there are a quarter as many as of the others. */
const SEQUENCES = Math.ceil(Number(process.env.VITEST_SEQUENCES ?? 24) / 4)
const FIRST_SEED = Number(process.env.VITEST_SEED ?? 0)
const NAMES = ['one', 'two', 'three']
const under = (name: string) => ['main', ...NAMES.slice(0, NAMES.indexOf(name))]
const VERBS = ['commit', 'clash', 'amend', 'update', 'rebase', 'merge', 'squash', 'leave', 'main'] as const
const steps = fc.array(fc.tuple(fc.constantFrom(...VERBS), fc.constantFrom(...NAMES)), {
  minLength: 6,
  maxLength: 14,
  size: 'max',
})
/** Each leaves everything as it was, and says why. */
const REFUSALS = ['merge-conflict', 'nothing-to-merge', 'work-in-merge']

const spinney = new Spinney()
const { call } = spinney
afterAll(() => spinney.stop())

async function run(chosen: [(typeof VERBS)[number], string][]) {
  const { repo, projectId, create } = await addProject(spinney, createRepository({ shared: 'start\n' }))
  const branches = new Map<string, Awaited<ReturnType<typeof create>> & { own: string[] }>()
  const dropped: string[] = []
  let written = 0
  const filesOf = (branch: string) => repo.git('ls-tree', '--name-only', branch).split('\n')

  /** Any update waits until the stack has followed, and that of the main checkout changes nothing itself. */
  const [main] = await call('worktrees.list', { projectId })
  const rest = () => call('merge.update', { worktreeId: main.id })
  function commit(name: string, more = {}, flags: string[] = []) {
    const branch = branches.get(name)!
    const file = `${name}-${++written}`
    branch.write({ [file]: `${file}\n`.repeat(written), ...more }).git('add', '-A')
    branch.git('commit', '-q', '-m', file, ...flags)
    branch.own.push(file)
  }
  async function resolving(worktreeId: string, step: Promise<unknown>) {
    const refusal = (error) => expect(REFUSALS, error.message).toContain(error.code)
    await step.catch(refusal)
    for (let paused; (paused = await call('review.paused', { worktreeId }));) {
      expect(paused.conflicts.map(({ path }) => path)).toEqual(['shared'])
      await call('merge.resolve', { worktreeId, path: 'shared', take: 'mine' })
      await call('merge.continue', { worktreeId }).catch(refusal)
    }
  }
  const update = (worktreeId: string, rebase = false) =>
    resolving(worktreeId, call('merge.update', { worktreeId, rebase }))

  for (const [index, name] of NAMES.entries()) {
    branches.set(name, Object.assign(await create(name, { base: NAMES[index - 1] ?? 'main' }), { own: [] }))
    commit(name)
  }
  for (const [verb, name] of chosen) {
    const branch = branches.get(name)!
    const { worktreeId } = branch
    if (verb === 'commit' || verb === 'clash')
      commit(name, verb === 'clash' ? { shared: `${written}\n` } : {})
    else if (verb === 'main') repo.commit({ [`main-${++written}`]: `${written}\n` })
    else if (verb === 'update' || verb === 'rebase') await update(worktreeId, verb === 'rebase')
    else if (verb === 'leave')
      await resolving(worktreeId, call('stacks.changeBase', { worktreeId, base: 'main' }))
    else if (verb !== 'amend')
      await resolving(worktreeId, call('merge.run', { worktreeId, squash: verb === 'squash' }))
    else {
      const last = branch.own.at(-1)!
      const isMerged = under(name).flatMap(filesOf).includes(last)
      if (isMerged || branch.git('log', '-1', '--format=%s') !== last) continue
      branch.git('rm', '-q', last)
      dropped.push(branch.own.pop()!)
      commit(name, {}, ['--amend'])
    }
    await rest()
    for (const [each, { own }] of branches)
      expect([each, ...under(each)].flatMap(filesOf), each).toEqual(expect.arrayContaining(own))
  }

  for (const [name, { worktreeId }] of branches) {
    await update(worktreeId)
    const head = repo.git('rev-parse', name)
    await update(worktreeId)
    expect(repo.git('rev-parse', name)).toBe(head)
    await resolving(worktreeId, call('stacks.changeBase', { worktreeId, base: 'main' }))
    await call('merge.run', { worktreeId, squash: true }).catch((error) =>
      expect(error.code, error.message).toBe('nothing-to-merge'),
    )
  }
  const landed = filesOf('main')
  expect(landed).toEqual(expect.arrayContaining([...branches.values()].flatMap(({ own }) => own)))
  expect(dropped.filter((file) => landed.includes(file))).toEqual([])
}

test.for(Array.from({ length: SEQUENCES }, (_, index) => FIRST_SEED + index))(
  'a stack keeps its work, seed %i',
  (seed) =>
    fc.assert(fc.asyncProperty(steps, run), { seed, numRuns: 1, endOnFailure: !process.env.VITEST_SHRINK }),
)
