// Checks without landing: what a result is about, and when it stops counting.
import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createGate, isAlive, startChecked } from './support/checked-project.ts'
import { startProject } from './support/project.ts'
import { Checkout, createRepository } from './support/repository.ts'

test('a result belongs to a tree and its commands, and no tree is tested twice', async () => {
  const { spinney, repo, create, trust, listed, runs } = await startChecked(['! grep -q bad a.txt'])
  const topic = await create('topic')
  expect(await listed('topic')).toMatchObject({ checks: null, changes: { files: 0, added: 0, removed: 0 } })

  topic.write({ 'a.txt': 'good\n', 'new.txt': 'one\ntwo\n' })
  const first = await spinney.json('check', 'topic')
  expect(first).toMatchObject({
    result: 'passed',
    checks: [{ ok: true }, { command: '! grep -q bad a.txt', ok: true }],
  })
  topic.commit()
  expect(topic.git('rev-parse', 'HEAD^{tree}')).toBe(first.tree)
  expect(await spinney.json('check', 'topic')).toMatchObject({ result: 'passed', reused: true })
  expect(await listed('topic')).toMatchObject({
    checks: { result: 'passed', current: true },
    changes: { files: 2, added: 3, removed: 1 },
    ahead: 1,
    behind: 0,
  })

  topic.write({ 'a.txt': 'bad\n' })
  expect((await listed('topic')).checks).toEqual({ result: 'passed', current: false })
  const together = await Promise.all([1, 2].map(() => spinney.run(['check', 'topic'])))
  expect([together.map(({ code }) => code), runs()]).toEqual([[1, 1], 2])
  await spinney.stop()
  expect((await listed('topic')).checks).toEqual({ result: 'failed', current: true })
  topic.write({ 'a.txt': 'good\n' })
  expect((await listed('topic')).checks).toEqual({ result: 'passed', current: true })
  await spinney.json('check', 'topic', '--again')
  expect(runs()).toBe(3)

  const setup = repo.read('.spinney/worktree.json')
  repo.write({ '.spinney/worktree.json': setup.replace('bad', 'worse') })
  expect((await listed('topic')).checks.current).toBe(false)
  expect((await spinney.json('check', 'topic')).error.code).toBe('setup-not-trusted')
  repo.write({ '.spinney/worktree.json': setup })
  await trust()
  expect([(await spinney.run(['land', 'topic'])).code, runs()]).toEqual([0, 3])
})

test('a pass that an ignored file may have caused does not let a branch land', async () => {
  const { spinney, create } = await startChecked(['test -e local.cfg'], { '.gitignore': 'local.cfg\n' })
  ;(await create('topic')).commit({ 'b.txt': 'b', 'local.cfg': '' })
  expect((await spinney.json('check', 'topic')).result).toBe('passed')
  expect(await spinney.json('land', 'topic')).toMatchObject([{ result: 'checks-failed' }])
})

test('an edit that Git is told to overlook, or one in a submodule, makes a result out of date', async () => {
  const { spinney, create, listed } = await startChecked([])
  const topic = await create('topic')
  topic.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', createRepository().path, 'lib')
  topic.commit()
  topic.git('update-index', '--assume-unchanged', 'a.txt')
  for (const edit of [{ 'a.txt': 'hidden' }, { 'lib/README.md': 'one' }, { 'lib/README.md': 'two' }]) {
    await spinney.json('check', 'topic')
    expect((await listed('topic')).checks.current).toBe(true)
    topic.write(edit)
    expect((await listed('topic')).checks.current).toBe(false)
  }
})

test('each check has its own result, time and log, and one that needs a failed one’s shell does not run', async () => {
  const checks = ['echo first; exit 3', 'echo second; exit 0', 'sleep 0.2; echo third', 'cd gone', 'rm a.txt']
  const { spinney, call, create } = await startChecked(checks)
  const topic = await create('topic')
  const report = await spinney.json('check', 'topic')
  expect(report.checks.slice(1)).toMatchObject([
    { ok: false, exitCode: 3 },
    { ok: true },
    { ok: true, ms: expect.toSatisfy((ms) => ms >= 150) },
    { ok: false, state: 'failed' },
    { ok: false, state: 'not-run' },
  ])
  const { run } = await call('evidence.get', topic)
  const logs = await Promise.all([1, 2, 3].map((index) => call('evidence.log', { runId: run!.id, index })))
  expect(logs.map((log) => log.split('\n').slice(1))).toEqual([['first'], ['second'], ['third']])
  expect([report.result, topic.has('a.txt')]).toEqual(['failed', true])
})

test('a project with no checks has flags all the same, and a diff with its new files', async () => {
  const { spinney, create } = await startProject(createRepository({ 'a.test.js': `test('a', () => {})\n` }))
  const topic = await create('topic')
  rmSync(join(topic.path, 'a.test.js'))
  topic.commit()
  topic.write({ 'new.js': 'title("\x1b]0;x\x07")\n' })
  const { code, stdout } = await spinney.run(['--json', 'check', 'topic'])
  expect([code, JSON.parse(stdout)]).toMatchObject([
    0,
    {
      result: 'none',
      checks: [],
      flags: [
        { kind: 'tests-removed', files: ['a.test.js'] },
        { kind: 'no-tests', files: ['new.js'] },
      ],
    },
  ])
  const patch = (await spinney.run(['diff', 'topic'])).stdout
  expect(patch).toContain(`-test('a', () => {})`)
  expect(patch).toContain('+title("\\u{1b}]0;x\\u{7}")')
  expect((await spinney.json('diff', 'topic', '--stat')).changes).toEqual({ files: 2, added: 1, removed: 1 })
  expect(topic.git('status', '--porcelain')).toBe('?? new.js')
})

test('a file that changes during a run voids it, also if it is changed back', async () => {
  const [gate, second] = [createGate(), createGate()]
  const { spinney, create, listed, repo, trust } = await startChecked([gate.command])
  const topic = await create('topic')
  const running = spinney.run(['--json', 'check', 'topic'])
  await gate.isReached()
  topic.write({ 'late.txt': '' })
  gate.open()
  const { code, stdout } = await running
  expect([code, JSON.parse(stdout)]).toMatchObject([
    1,
    { result: 'none', outcome: 'void', summary: expect.stringMatching(/late\.txt/) },
  ])
  rmSync(join(topic.path, 'late.txt'))
  expect((await listed('topic')).checks).toEqual({ result: 'none', current: false })

  // It passes only for the moment in which the file is good.
  const wait = `sleep 1; ${second.command}; grep -q good a.txt; spinney_found=$?; echo a > a.txt; exit $spinney_found`
  repo.write({ '.spinney/worktree.json': JSON.stringify({ checks: [wait] }) })
  await trust()
  const flickering = spinney.json('check', 'topic')
  await second.isReached()
  topic.write({ 'a.txt': 'good\n' })
  second.open()
  expect([(await flickering).result, second.arrivals().length]).toEqual(['failed', 2])
})

test.each([
  ['hangs', 'sleep 600 & echo $! > $SPINNEY_HOME/pid; echo started; wait', /started/],
  ['floods', 'echo $$ > $SPINNEY_HOME/pid; exec yes flood', /flood\nflood/],
  ['waits for input', 'echo $$ > $SPINNEY_HOME/pid; printf "Go on? "; read answer', /Go on\?/],
])('a check that %s is ended at its limit, with its output', async (_what, command, output) => {
  const { spinney, create, runs } = await startChecked([command])
  await create('topic')
  const report = await spinney.json('check', 'topic', '--timeout', '1s')
  expect(report).toMatchObject({
    result: 'failed',
    outcome: 'timed-out',
    checks: [{ ok: true }, { ok: false }],
  })
  expect(report.checks[1].log).toMatch(output)
  expect(report.checks[1].log.length).toBeLessThan(10_000)
  expect(isAlive(Number(readFileSync(join(spinney.home, 'pid'), 'utf8')))).toBe(false)
  expect(runs()).toBe(1)
})

test('a pass that follows a failure of the same files says so', async () => {
  const { spinney, create } = await startChecked(['ls $SPINNEY_HOME/mended'])
  await create('topic')
  expect((await spinney.json('check', 'topic')).result).toBe('failed')
  new Checkout(spinney.home).write({ mended: '' })
  expect((await spinney.json('check', 'topic')).result).toBe('failed')
  expect((await spinney.run(['check', 'topic', '--again'])).stdout).toContain(
    'passed, though these same files failed before',
  )
})
