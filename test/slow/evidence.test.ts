// The deep check, and what Spinney does by itself when an agent has finished.
import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createGate, isAlive, startChecked } from '../support/checked-project.ts'
import { startOnGitHub } from '../support/github-project.ts'
import { Checkout } from '../support/repository.ts'
import { temporaryFolder } from '../support/sandbox.ts'

const RUN_TESTS = 'for file in test/*.sh; do sh $file || exit 1; done'
const SHOP = { 'price.sh': 'echo 10\n', 'test/price.sh': '[ $(sh price.sh) = 10 ]\n' }
const kindsIn = ({ flags }) => flags.map(({ kind }) => kind)
const scratchesOf = (repo: Checkout) => repo.git('worktree', 'list').match(/spinney-scratch/g) ?? []

/** An agent that runs one of these commands for each message, notes the message, and exits. */
async function registerTurns(call, turns: string[]) {
  const folder = new Checkout(temporaryFolder())
  folder.write({
    ...Object.fromEntries(turns.map((turn, index) => [`turn-${index}`, turn])),
    'told/.keep': '',
  })
  const script = `n=$(ls ${folder.path}/told | wc -l); printf %s "$SPINNEY_TASK" > ${folder.path}/told/$n; sh ${folder.path}/turn-$n; true`
  await call('agents.register', { name: 'turns', command: ['sh', '-c', script] })
  return () =>
    readdirSync(join(folder.path, 'told'))
      .filter((name) => name !== '.keep')
      .map((name) => folder.read(`told/${name}`))
}

test('the deep check tells a real test from an empty one, and from an old one that was changed to fit', async () => {
  const { spinney, repo, create, runs } = await startChecked([RUN_TESTS], SHOP)
  const deep = (branch: string) => spinney.json('check', branch, '--deep')
  ;(await create('real')).write({ 'tax.sh': 'echo 2\n', 'test/tax.sh': '[ "$(sh tax.sh)" = 2 ]\n' })
  ;(await create('empty')).write({ 'tax.sh': 'echo 2\n', 'test/tax.sh': 'true\n' })
  ;(await create('fitted')).commit({ 'price.sh': 'echo 11\n', 'test/price.sh': '[ $(sh price.sh) = 11 ]\n' })
  expect(await deep('real')).toMatchObject({ result: 'passed', flags: [] })
  expect((await deep('empty')).flags).toMatchObject([
    { kind: 'new-tests-pass-without-change', files: ['test/tax.sh'] },
  ])
  expect((await deep('fitted')).flags).toMatchObject([{ kind: 'old-tests-fail', files: ['test/price.sh'] }])
  expect(kindsIn(await spinney.json('check', 'fitted'))).toEqual([])

  const before = runs()
  expect(kindsIn(await deep('fitted'))).toEqual(['old-tests-fail'])
  expect([runs(), scratchesOf(repo), repo.git('status', '--porcelain')]).toEqual([before, [], ''])
})

test('the deep check says nothing where the base is red, or where only the worktree passes', async () => {
  const red = await startChecked([RUN_TESTS], { ...SHOP, 'price.sh': 'echo 9\n' })
  ;(await red.create('mend')).write({ 'price.sh': 'echo 9 # as it should be\n', 'test/price.sh': 'true\n' })
  expect(await red.spinney.json('check', 'mend', '--deep')).toMatchObject({
    result: 'passed',
    flags: [],
    deep: { notes: [{ tone: 'unknown', text: expect.stringMatching(/fail on main too/) }] },
  })

  const { spinney, create, listed } = await startChecked([RUN_TESTS], { ...SHOP, '.gitignore': 'rate\n' })
  const files = {
    'price.sh': 'cat rate\n',
    rate: '10',
    'test/price.sh': '[ "$(sh price.sh)" = 10 ] && grep rate price.sh\n',
  }
  ;(await create('local')).write(files)
  expect(kindsIn(await spinney.json('check', 'local', '--deep'))).toEqual(['fails-in-new-checkout'])

  const untested = await create('untested')
  const tip = untested.commit({ 'price.sh': 'cat rate\n', rate: '10' })
  expect(kindsIn(await spinney.json('check', 'untested', '--deep'))).toContain('fails-in-new-checkout')
  expect(kindsIn(await listed('untested'))).toContain('fails-in-new-checkout')
  ;(await create('twin')).git('merge', '-q', tip)
  expect((await spinney.json('check', 'twin')).result).toBe('failed')
})

test('what a deep check found outlasts an edit, and an edit while it runs is no pass', async () => {
  const gate = createGate()
  const { spinney, create, listed } = await startChecked(
    [`case $PWD in *scratch*) ${gate.command};; esac`, RUN_TESTS],
    SHOP,
  )
  const topic = (await create('topic')).write({ 'test/empty.sh': 'true\n' })
  const checking = spinney.run(['--json', 'check', 'topic', '--deep'])
  await gate.isReached()
  topic.write({ 'notes.txt': 'later' })
  gate.open()
  const { code, stdout } = await checking
  expect([code, JSON.parse(stdout).result]).toEqual([1, 'none'])

  await spinney.json('check', 'topic')
  expect((await listed('topic')).flags).toMatchObject([
    { kind: 'new-tests-pass-without-change', outdated: true },
  ])
  rmSync(join(topic.path, 'test/empty.sh'))
  await spinney.json('check', 'topic', '--deep')
  expect((await listed('topic')).flags).toEqual([])
})

test.each(['host', 'caller'])(
  'a deep check whose %s is killed leaves no checkout, database or process',
  async (who) => {
    const gate = createGate()
    const inScratch = `case $PWD in *scratch*) ${gate.command};; esac`
    const { spinney, repo, call, create } = await startChecked(
      [inScratch, RUN_TESTS],
      { ...SHOP, '.gitignore': '.env\n' },
      { databases: [{ file: '.env', variable: 'DATABASE_URL' }] },
    )
    const source = new Checkout(temporaryFolder()).write({ 'shop.db': '' })
    repo.write({ '.env': `DATABASE_URL=file:${source.path}/shop.db\n` })
    const topic = (await create('topic')).write({ 'test/more.sh': 'true\n' })
    const databases = () => readdirSync(join(spinney.home, 'databases')).length
    const stop = new AbortController()
    const checking = call('evidence.check', { ...topic, deep: true }, { signal: stop.signal }).catch(
      () => 'ended',
    )
    await gate.isReached()
    expect([scratchesOf(repo).length, databases()]).toEqual([1, 2])
    if (who === 'host') await spinney.killHost()
    else stop.abort()
    expect(await checking).toBe('ended')
    await call('host.status', {})
    await expect
      .poll(() => [scratchesOf(repo), databases(), gate.arrivals().some(isAlive)])
      .toEqual([[], 1, false])
    expect((await call('evidence.get', topic)).deep).toBeNull()
  },
)

test('checks follow a turn only once they are allowed to, and a failure goes back a bounded number of times', async () => {
  const { spinney, call, create, listed, runs } = await startChecked(['! grep bad a.txt'])
  const turns = [
    'echo bad 0 > a.txt',
    'echo bad 1 > a.txt',
    'echo bad 2 > a.txt',
    'echo bad 3 > a.txt',
    'echo good > a.txt',
    'true',
  ]
  const told = await registerTurns(call, turns)
  const topic = await create('topic', { agent: 'turns', task: 'Begin' })
  await expect.poll(() => listed('topic')).toMatchObject({ toReview: true, checks: null })

  await spinney.json('automate', '--after-turn', 'checks', '--send-back', 'checks', '--at-most', '2')
  const notices: string[] = []
  call('host.events', {}, { onItem: (event) => event.type === 'notice' && notices.push(event.body) }).catch(
    () => {},
  )
  await call('agents.send', { ...topic, text: 'Go on' })
  await expect.poll(() => notices).toContainEqual(expect.stringContaining('2 times already'))
  expect([told().length, runs()]).toEqual([4, 3])
  expect(told()[2]).toMatch(/do not pass[^]*> bad 1[^]*1 of at most 2/)
  expect((await spinney.json('inbox'))[0]).toMatchObject({
    kind: 'finished',
    checks: { result: 'failed' },
    changes: { files: 1 },
  })

  await call('evidence.sendBack', { ...topic, note: 'Look again', failure: true })
  await expect.poll(async () => (await listed('topic')).checks).toEqual({ result: 'passed', current: true })
  expect(told()[4]).toMatch(/^Look again[^]*> bad 3/)

  const { tree } = await call('evidence.get', topic)
  topic.write({ 'b.txt': 'unseen' })
  await expect(
    call('evidence.markReviewed', { ...topic, reviewed: true, shown: tree }),
  ).rejects.toMatchObject({ code: 'changed-since-shown' })
  await expect(
    call('landing.add', { worktreeIds: [topic.worktreeId], commit: true, tree }),
  ).rejects.toMatchObject({ code: 'changed-since-shown' })
  await call('evidence.markReviewed', { ...topic, reviewed: true })
  expect(await spinney.json('list', '--everywhere', '--review')).toEqual([])
  await call('agents.send', { ...topic, text: 'Change nothing' })
  await expect.poll(() => listed('topic')).toMatchObject({ toReview: true, checks: { current: false } })
})

test('checks that nobody waits for are taken up by the next host, and their result comes back from the trash', async () => {
  const gate = createGate()
  const { spinney, call, create, listed } = await startChecked([gate.command])
  const topic = await create('topic')
  await call('evidence.start', { ...topic, deep: false, again: false })
  await gate.isReached()
  await spinney.killHost()
  await call('host.status', {})
  await expect.poll(() => gate.arrivals().map(isAlive)).toEqual([false, true])
  gate.open()
  await expect.poll(async () => (await listed('topic')).checks).toEqual({ result: 'passed', current: true })
  await spinney.json('restore', (await spinney.json('remove', 'topic')).id)
  expect((await listed('topic')).checks).toEqual({ result: 'passed', current: true })
})

test('a worktree that is deleted under its checks gets no failure for that', async () => {
  const gate = createGate()
  const { spinney, create, listed } = await startChecked([gate.command])
  await create('topic')
  const checking = spinney.json('check', 'topic')
  await gate.isReached()
  const { id } = await spinney.json('remove', 'topic')
  expect((await checking).error.code).toMatch(/checks-interrupted|cancelled/)
  await spinney.json('restore', id)
  expect((await listed('topic')).checks).toBeNull()
})

test('a second agent’s findings wait as a model’s until they are kept, and messages still reach the coder', async () => {
  const { spinney, call, create } = await startChecked([], { 'old.txt': 'gone\n' })
  const told = await registerTurns(call, ['printf "one\\ntwo\\n" > a.txt', 'true'])
  const topic = await create('topic', { agent: 'turns', task: 'Count to two' })
  await spinney.json('wait', 'topic')
  rmSync(join(topic.path, 'old.txt'))
  const submit = (findings: object[]) =>
    `echo '${JSON.stringify({ summary: 'Nearly', findings })}' | spinney submit`
  const findings = [
    { path: 'a.txt', line: 2, text: 'Why two?' },
    { path: './old.txt', line: 1, text: 'Still needed' },
  ]
  const script = `case $SPINNEY_TASK in *"Count to two"*"+two"*) ${submit([{ ...findings[0], line: 9 }])} || ${submit(findings)};; esac`
  await call('agents.register', { name: 'critic', command: ['sh', '-c', script] })
  await call('agents.register', { name: 'mute', command: ['sh', '-c', 'echo Looks fine'] })

  for (let round = 0; round < 2; round++) {
    expect(await spinney.json('review', 'topic', '--agent', 'critic')).toMatchObject({
      state: 'done',
      summary: 'Nearly',
      findings: [{ line: 2 }, { path: 'old.txt' }],
    })
    await expect
      .poll(async () => (await call('agents.list', topic)).map(({ name }) => name))
      .toEqual(['turns'])
  }
  const comments = await call('comments.list', topic)
  expect(comments).toMatchObject([
    { code: 'two', side: 'after', model: 'critic', suggested: true },
    { code: 'gone', side: 'before' },
  ])
  await expect(call('comments.send', topic)).rejects.toMatchObject({ code: 'nothing-to-send' })
  expect(await spinney.json('review', 'topic', '--agent', 'mute')).toMatchObject({
    state: 'failed',
    summary: expect.stringMatching(/Looks fine/),
    findings: [],
  })

  await call('agents.register', {
    name: 'meddler',
    command: ['sh', '-c', `touch new.txt; ${submit(findings)}`],
  })
  expect((await spinney.run(['review', 'topic', '--agent', 'meddler'])).stderr).toContain(
    'Files changed during the review',
  )
  const [finding] = await call('comments.list', topic)
  await call('comments.keep', { ...topic, id: finding.id })
  await call('comments.send', topic)
  await expect
    .poll(() => told()[1])
    .toMatch(/a\.txt:2\n> two\nFrom a review by meddler, which is a model.*\n> Why two\?$/)
  expect(await call('comments.list', topic)).toMatchObject([{ text: 'Still needed' }])
})

test('a pull request’s failed checks and new remarks go back once each, and only so often', async () => {
  const { spinney, call, projectId, model, create } = await startOnGitHub()
  const told = await registerTurns(call, ['true', 'true', 'true', 'true'])
  const topic = await create('topic', { agent: 'turns', task: 'Begin' })
  await spinney.json('wait', 'topic')
  const head = topic.commit({ 'a.txt': 'one\n' })
  await call('forge.open', topic)
  const [pull] = model.tickets
  const hear = async () => {
    await call('forge.refresh', { projectId })
    await expect.poll(async () => (await call('host.status', {})).running).toEqual([])
    return told().slice(1)
  }
  pull.comments.push('From before')
  model.setCheckRun(head, 'lint', 'FAILURE')
  model.setCheckRun(head, 'tests', null)
  await spinney.json('automate', '--send-back', 'pr-checks,remarks', '--at-most', '1')
  expect(await hear()).toEqual([])

  model.setCheckRun(head, 'tests', 'FAILURE')
  expect(await hear()).toEqual([expect.stringMatching(/> Check: lint[^]*> Check: tests/)])
  model.setCheckRun(head, 'docs', 'FAILURE')
  expect(await hear()).toHaveLength(1)

  const inFuture = new Date(Date.now() + 60_000).toISOString()
  pull.threads.push({ path: 'a.txt', line: 1, code: 'one', body: 'Rename this', createdAt: inFuture })
  expect((await hear())[1]).toMatch(/> Rename this/)
  expect(told().at(-1)).not.toContain('From before')
  pull.threads.push({ path: 'a.txt', line: 1, code: 'one', body: 'And this', createdAt: inFuture })
  expect(await hear()).toHaveLength(2)
})
