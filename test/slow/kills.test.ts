// Kills the host at seeded points: just before or just after its nth call of Git.
import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { planOf, registerLaneAgent } from '../support/lanes.ts'
import { addProject, startSpinney } from '../support/project.ts'
import { Checkout, createRepository } from '../support/repository.ts'
import { isolatedEnvironment, temporaryFolder } from '../support/sandbox.ts'

// For a deeper run: VITEST_KILLS=24 VITEST_SEED=3, with a longer --testTimeout.
const SEED = Number(process.env.VITEST_SEED ?? 25)
const KILLS = Number(process.env.VITEST_KILLS ?? 3)
const SETUP = {
  include: ['node_modules'],
  setup: ['true'],
  cleanup: ['true'],
  checks: ['test -e node_modules/a'],
}

async function start() {
  const root = temporaryFolder()
  const env = isolatedEnvironment(root)
  const [calls, plan] = [join(root, 'calls'), join(root, 'plan')]
  const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim()
  const script = `#!/bin/sh
    [ -e '${plan}' ] && read nth when host < '${plan}' || exec '${git}' "$@"
    echo >> '${calls}'
    [ "$(wc -l < '${calls}')" -ge "$nth" ] && rm '${plan}' 2>/dev/null || exec '${git}' "$@"
    [ "$when" = before ] || '${git}' "$@"
    kill -9 "$host"`
  writeFileSync(join(env.PATH.split(delimiter)[0], 'git'), script, { mode: 0o755 })
  const repo = createRepository({
    '.gitignore': 'node_modules\n.env\n',
    '.spinney/worktree.json': JSON.stringify(SETUP),
  }).write({ 'node_modules/a': '' })
  const project = await addProject(startSpinney(env), repo)
  const { call, projectId } = project
  await project.trust()
  await call('settings.update', { warmSpare: false })

  async function run(nth: number, when: string, operation: () => Promise<unknown>) {
    writeFileSync(calls, '')
    writeFileSync(plan, `${nth} ${when} ${(await call('host.status', {})).pid}\n`)
    const killed = await operation().then(
      () => false,
      (error) => error.code === 'host-lost' || Promise.reject(error),
    )
    rmSync(plan, { force: true })
    await expect.poll(async () => (await call('host.status', {})).running).toEqual([])
    return { killed, calls: readFileSync(calls).length }
  }

  /** Every worktree that Git lists is whole and known, and no other folder or lock is left. */
  async function expectNothingHalfMade() {
    const known = await call('worktrees.list', { projectId })
    const inGit = [...repo.git('worktree', 'list', '--porcelain').matchAll(/^worktree (.*)$/gm)].map(
      ([, path]) => path,
    )
    expect(known.map(({ path }) => path).sort()).toEqual(inGit.sort())
    expect(
      known.filter(
        ({ managed, missing, locked, preparation }) =>
          !managed || missing || locked || preparation.state === 'preparing',
      ),
    ).toEqual([])
    const folders = inGit.filter((path) => path !== repo.path)
    if (folders.length > 0)
      expect(
        readdirSync(dirname(folders[0]))
          .map((name) => join(dirname(folders[0]), name))
          .sort(),
      ).toEqual(folders)
    expect(
      readdirSync(join(repo.path, '.git'), { recursive: true }).filter((name) => `${name}`.endsWith('.lock')),
    ).toEqual([])
    expect(repo.git('status', '--porcelain')).toBe('')
  }

  /** `round` prepares, and returns the operation with what must hold after it. The first is not killed, and counts the calls. */
  async function killDuring(
    round: (name: string) => Promise<{ operation: () => Promise<unknown>; check: () => Promise<unknown> }>,
  ) {
    const points = await fc.sample(fc.noBias(fc.tuple(fc.nat(999), fc.constantFrom('before', 'after'))), {
      seed: SEED,
      numRuns: KILLS,
    })
    let total = 0
    let kills = 0
    for (const [index, [share, when]] of [[0, 'never'] as const, ...points].entries()) {
      const { operation, check } = await round(`round-${index}`)
      // One point in each part of the operation.
      const nth = total ? 1 + Math.floor((total * (index - 1 + share / 1000)) / KILLS) : 1e6
      const result = await run(nth, when, operation)
      total ||= result.calls
      kills += Number(result.killed)
      await expectNothingHalfMade()
      await check()
    }
    expect(kills).toBeGreaterThanOrEqual(KILLS / 2)
  }

  const find = async (branch: string) =>
    (await call('worktrees.list', { projectId })).find((worktree) => worktree.branch === branch)
  return { ...project, killDuring, find }
}

test('a creation is whole or gone', async () => {
  const { call, create, repo, killDuring, find } = await start()
  await killDuring(async (name) => ({
    operation: () => create(name, { task: `The task of ${name}` }),
    async check() {
      const found = await find(name)
      if (!found) expect(repo.git('branch', '--list', name)).toBe('')
      else if (found.preparation.state === 'failed') await call('creation.retry', { worktreeId: found.id })
      const { path, task } = found ?? (await create(name, { task: `The task of ${name}` })).worktree
      expect([
        task,
        new Checkout(path).git('status', '--porcelain'),
        existsSync(join(path, 'node_modules/a')),
      ]).toEqual([`The task of ${name}`, '', true])
    },
  }))
})

test('a deletion keeps every commit and file, in place or in the trash', async () => {
  const { call, create, killDuring, find } = await start()
  await killDuring(async (name) => {
    const topic = await create(name)
    const tip = topic.commit({ 'done.txt': name })
    topic.write({ 'done.txt': 'Edited', 'draft.txt': 'Untracked', '.env': 'IGNORED=1' })
    return {
      operation: () => call('cleanup.remove', { worktreeId: topic.worktreeId, force: true }),
      async check() {
        const inTrash = (await call('trash.list', {})).filter(({ branch }) => branch === name)
        const inPlace = await find(name)
        expect(inTrash).toHaveLength(inPlace ? 0 : 1)
        const back = new Checkout((inPlace ?? (await call('trash.restore', { id: inTrash[0].id }))).path)
        expect([
          back.git('rev-parse', 'HEAD'),
          ...['done.txt', 'draft.txt', '.env'].map((file) => back.read(file)),
        ]).toEqual([tip, 'Edited', 'Untracked', 'IGNORED=1'])
      },
    }
  })
})

test('a landing lands once', async () => {
  const { call, create, repo, killDuring } = await start()
  await killDuring(async (name) => {
    const topic = await create(name)
    const tip = topic.commit({ [name]: 'Landed' })
    const before = repo.git('rev-parse', 'main')
    const { worktreeId } = topic
    const land = () =>
      call('landing.add', { worktreeIds: [worktreeId], squash: true }).then(() =>
        call('landing.wait', { worktreeId }),
      )
    return {
      operation: land,
      async check() {
        expect(await land()).toMatchObject({ state: 'landed' })
        expect([repo.git('rev-parse', 'main~'), repo.read(name), topic.git('rev-parse', 'HEAD')]).toEqual([
          before,
          'Landed',
          tip,
        ])
      },
    }
  })
})

test('a goal goes on after `orchestrate resume`, with no task or note lost and nothing landed twice', async () => {
  const { spinney, call, repo, projectId, killDuring } = await start()
  await killDuring(async (name) => {
    const [first, second] = [`${name}-api`, `${name}-web`]
    await registerLaneAgent(spinney, { plan: [planOf([first], [second, first])] }, name)
    await spinney.json('note', 'add', `Before ${name}`)
    const orchestrate = ['orchestrate', `Goal ${name}`, '--auto', '--agent', name]
    const before = repo.git('rev-parse', 'main')
    const group = async () =>
      (await call('groups.list', { projectId })).find(({ goal }) => goal === `Goal ${name}`)
    return {
      operation: () => spinney.json(...orchestrate).then(({ error }) => error && Promise.reject(error)),
      async check() {
        const found = await group()
        if (!found || found.state === 'paused')
          await spinney.json(...(found ? ['orchestrate', 'resume'] : orchestrate))
        expect((await group())!.lanes.map(({ phase }) => phase)).toEqual(['landed', 'landed'])
        expect(repo.git('log', '--no-merges', '--format=%s', `${before}..main`)).toBe(
          `Build ${second}\nBuild ${first}`,
        )
        expect(
          (await spinney.json('task', 'list')).filter(({ title }) => title.includes(name)),
        ).toMatchObject(Array(2).fill({ state: 'done' }))
        expect(JSON.stringify(await spinney.json('note', 'list'))).toContain(`Before ${name}`)
      },
    }
  })
})
