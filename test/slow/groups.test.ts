// Groups whose agents are commands with no adapter. test/agents runs one through the vendors' own programs.
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { startApiAndWeb } from '../support/bundle-project.ts'
import { startGitHub } from '../support/github.ts'
import { CHECKS, planOf, registerLaneAgent, until } from '../support/lanes.ts'
import { addProject, startProject, startSpinney } from '../support/project.ts'
import { createRepository } from '../support/repository.ts'

const phases = ({ lanes }) => Object.fromEntries(lanes.map(({ id, phase }) => [id, phase]))

test('a goal: research, a mended check, findings, a restacked child, a kill, and every lane landed once', async () => {
  const { spinney, call, repo, projectId } = await startProject(
    createRepository({ ...CHECKS, '.spinney/roles/implement.md': 'Write haiku.' }),
  )
  const plan = planOf(['api'], ['web', 'api'], ['docs'])
  plan.tasks[2].research = 'Which format?'
  const cycle = JSON.stringify(planOf(['a', 'b'], ['b', 'a']))
  const agent = await registerLaneAgent(spinney, {
    plan: [
      `echo '${cycle}' | spinney submit 2>&1 | grep 'a → b → a' && echo '${JSON.stringify(plan)}' | spinney submit`,
    ],
    'api implement': ['echo broken > api.txt', 'echo first > api.txt', 'echo second > api.txt'],
    'web implement': [`${until('go')}; cp api.txt seen-by-web`],
    'docs research': [{ summary: 'Use Markdown.' }],
    check: [
      {
        verdicts: [
          { lane: 'api', verdict: 'changes', findings: 'Say second.' },
          ...['web', 'docs'].map((lane) => ({ lane, verdict: 'approve' })),
        ],
      },
    ],
  })
  expect((await spinney.json('orchestrate', 'Sell things', '--auto')).error.code).toBe('setup-not-trusted')
  expect(await spinney.json('status')).toEqual([])
  const running = spinney.run(['orchestrate', 'Sell things', '--auto', '--trust'])
  await expect.poll(() => agent.promptsOf('web implement')).toHaveLength(1)
  await expect.poll(async () => phases((await call('groups.list', { projectId }))[0]).docs).toBe('review')
  await spinney.killHost()
  await running
  expect(await spinney.json('status')).toMatchObject([{ goal: 'Sell things', state: 'paused' }])
  expect(await spinney.json('inbox')).toMatchObject([{ title: 'Resume “Sell things”?' }])
  agent.release('go')

  const { code, stdout } = await spinney.run(['--json', 'orchestrate', 'resume'])
  expect([code, phases(JSON.parse(stdout))]).toEqual([0, { api: 'landed', web: 'landed', docs: 'landed' }])
  expect([repo.read('api.txt'), repo.read('seen-by-web'), repo.read('docs.txt')]).toEqual([
    'second\n',
    'first\n',
    'docs\n',
  ])
  expect(repo.git('log', '--no-merges', '--format=%s').split('\n').sort()).toEqual([
    'Build api',
    'Build api',
    'Build api',
    'Build docs',
    'Build web',
    'Start',
  ])
  expect(agent.promptsOf('api implement')).toEqual([
    expect.stringMatching(/^Write haiku[^]*Build api/),
    expect.stringMatching(/Build api[^]*api.txt:broken/),
    expect.stringContaining('Say second.'),
  ])
  expect(['plan', 'web implement', 'check'].map((job) => agent.promptsOf(job).length)).toEqual([1, 1, 2])
  expect(agent.promptsOf('docs implement')).toEqual([expect.stringContaining('Use Markdown.')])
  expect(agent.promptsOf('check')[0]).toMatch(
    /Small steps first[^]*b\/api.txt[^]*b\/seen-by-web[^]*b\/docs.txt/,
  )
  expect((await spinney.json('task', 'list')).map(({ state }) => state)).toEqual(['done', 'done', 'done'])
  expect(await spinney.json('group', 'clean')).toEqual({ keptBranches: [], keptWorktrees: [] })
  expect([await spinney.json('list'), await spinney.json('status')]).toEqual([[], []])
})

test('an edited plan, the cap, parents that conflict, and a rerun after another lane has landed', async () => {
  const { spinney, call, repo, projectId, trust } = await startProject(
    createRepository({ ...CHECKS, shared: 'start\n' }),
  )
  await trust()
  const agent = await registerLaneAgent(spinney, {
    plan: [planOf(['a'], ['b'], ['both', 'a', 'b'], ['dropped'])],
    'a implement': [`${until('go')}; echo a > shared`],
    'b implement': ['echo b > shared', 'echo a and b > shared'],
    'both implement': [
      'true',
      'echo a and b > shared; touch both',
      'echo a and b > shared',
      'echo a and b > shared',
    ],
  })
  const { id: groupId, state } = await spinney.json('orchestrate', 'Share it')
  const [question] = await spinney.json('inbox')
  expect([state, question.title]).toEqual(['proposed', 'Run 4 tasks for “Share it”?'])
  await spinney.json('task', 'remove', (await spinney.json('task', 'list')).at(-1).id)
  await call('settings.update', { maxAgents: 1 })
  // An item keeps its id from one host to the next.
  const [{ id }] = await call('inbox.list', {})
  await spinney.killHost()
  await call('inbox.answer', { id, choice: 'run' })
  await expect.poll(() => agent.promptsOf('a implement')).toHaveLength(1)
  expect((await call('groups.list', { projectId }))[0].lanes).toMatchObject([
    { phase: 'implement' },
    { phase: 'queued', blocker: 'The cap of 1 working agent is reached', worktreeId: null },
    { phase: 'queued', blocker: 'Waits for a, b' },
  ])
  expect((await spinney.json('task', 'claim')).error.code).toBe('nothing-to-claim')
  // A host that is only replaced carries on by itself.
  await spinney.run(['host', 'stop'])
  agent.release('go')
  expect(phases(await call('groups.wait', { groupId }))).toEqual({ a: 'ready', b: 'ready', both: 'ready' })
  expect(agent.promptsOf('both implement')).toEqual([
    expect.stringContaining('resolve the conflict markers in shared'),
    expect.stringContaining('markers remain'),
  ])
  expect(repo.read('shared')).toBe('start\n')

  await call('groups.lane', { groupId, lane: 'a', action: 'land' })
  await call('groups.wait', { groupId })
  const { code, stdout } = await spinney.run(['--json', 'lane', 'land', 'build-b'])
  expect([code, JSON.parse(stdout).lanes[1]]).toMatchObject([1, { phase: 'failed', staleBase: true }])
  const failure = (await call('inbox.list', {})).find(({ kind }) => kind === 'group')!
  expect(failure.choices[0]).toEqual({ id: 'retry', label: 'Rerun on main' })
  await call('inbox.answer', { id: failure.id, choice: 'retry' })
  expect(phases(await call('groups.wait', { groupId }))).toEqual({ a: 'landed', b: 'ready', both: 'ready' })
  await call('groups.lane', { groupId, lane: 'both', action: 'land' })
  expect((await call('groups.wait', { groupId })).lanes[2].blocker).toBe('Waits until b has landed')
  expect(await spinney.json('lane', 'land', 'b')).toMatchObject({ state: 'done' })
  expect([repo.read('shared'), repo.has('both')]).toEqual(['a and b\n', true])
})

const TASK_FILE = `base_branch: main
worktree_dir: ../lanes
tasks:
  - id: 1
    branch: feature/one
    prd: |
      The first thing
  - id: two
    branch: feature/two
    prd: The second thing
    depends_on: [1]
`

test('a bad task file names its line and starts nothing', async () => {
  const { call, repo, projectId, spinney } = await startProject()
  await registerLaneAgent(spinney, {})
  for (const [from, to, message] of [
    ['id: two', 'id: 1', 'line 8: the id "1" is given twice'],
    ['[1]', '[three]', 'line 11: "two" depends on "three"'],
    ['[1]', '[two]', 'line 11: the tasks depend on each other in a cycle'],
    ['feature/two', 'feature/one', 'line 9: an earlier task has the branch'],
    ['feature/two', '-f..', 'line 9: "tasks[1].branch" is not a valid branch name'],
    ['    prd: The second thing\n', '', 'line 8: "tasks[1].prd" is missing'],
    ['depends_on: [1]', 'agent: nobody', 'line 11: There is no agent named nobody'],
    ['base_branch: main', 'base_branch: gone', 'line 1: there is no branch gone'],
    ['    branch: feature/two', '\tbranch: feature/two', 'line 9'],
  ]) {
    repo.write({ 'worktree.yaml': TASK_FILE.replace(from, to) })
    await expect(call('groups.parallel', { projectId })).rejects.toMatchObject({
      code: 'task-file-invalid',
      message: expect.stringContaining(`worktree.yaml, ${message}`),
    })
  }
  expect((await spinney.json('parallel', 'none.yaml')).error.code).toBe('task-file-not-found')
  expect([await spinney.json('status'), repo.git('branch')]).toEqual([[], '* main'])
})

test('with no forge a file’s lanes end as ready, one that fails holds up no sibling, and cleaning keeps their branches', async () => {
  const more = '  - {id: bad, branch: bad, prd: Never works}\n'
  const { spinney, repo } = await startProject(
    createRepository({ ...CHECKS, 'worktree.yaml': TASK_FILE + more }),
  )
  const agent = await registerLaneAgent(spinney, {
    '1 plan': [{ summary: 'Begin at the top.' }],
    '1 check': [{ verdicts: [{ lane: '1', verdict: 'changes', findings: 'It lacks a title.' }] }],
    'bad implement': Array(4).fill('echo broken > bad.txt'),
  })
  const debug = await registerLaneAgent(
    spinney,
    { 'bad debug': [{ summary: 'The word is wrong.' }] },
    'debugger',
  )
  await spinney.json('role', 'set', 'debug', 'debugger')
  const { code, stdout } = await spinney.run(['--json', 'parallel', '--trust'])
  expect(debug.promptsOf('bad debug')).toEqual([expect.stringContaining('bad.txt:broken')])
  expect([code, phases(JSON.parse(stdout))]).toEqual([1, { 1: 'ready', two: 'ready', bad: 'failed' }])
  expect(agent.promptsOf('1 implement')).toEqual([
    expect.stringContaining('Begin at the top.'),
    expect.stringContaining('It lacks a title.'),
  ])
  expect(agent.promptsOf('two check')[0]).toMatch(/The second thing[^]*b\/two.txt/)
  expect(agent.promptsOf('two check')[0]).not.toContain('1.txt')
  expect(agent.promptsOf('bad implement').map((prompt) => prompt.includes('The word is wrong.'))).toEqual([
    false,
    false,
    true,
    false,
  ])
  expect((await spinney.json('list')).map(({ path }) => path)).toContain(
    join(repo.path, '../lanes/feature-one'),
  )
  expect((await spinney.json('parallel')).error.message).toContain('line 5: feature/one belongs to')
  expect(await spinney.json('group', 'clean')).toEqual({
    keptBranches: ['feature/one', 'feature/two', 'bad'],
    keptWorktrees: [],
  })
  expect([await spinney.json('list'), repo.has('1.txt')]).toEqual([[], false])
})

test('a lane’s pull request waits until its parent has merged, and then holds only its own commit', async () => {
  const github = await startGitHub()
  onTestFinished(github.stop)
  const spinney = startSpinney({ ...process.env, ...github.env })
  const { repo } = await addProject(
    spinney,
    github.model.host(createRepository({ 'worktree.yaml': TASK_FILE })),
  )
  await registerLaneAgent(spinney, {
    '1 implement': ['echo 1 > 1.txt; git add .; git commit -m Begin; echo more >> 1.txt'],
  })
  expect((await spinney.json('parallel')).lanes).toMatchObject([
    { phase: 'pr', pullRequest: 1 },
    { phase: 'ready', pullRequest: null, blocker: 'Waits until 1 has landed' },
  ])
  await spinney.json('merge', 'feature/one', '--squash')
  expect((await spinney.json('orchestrate', 'resume')).lanes).toMatchObject([
    { phase: 'landed' },
    { phase: 'pr', pullRequest: 2 },
  ])
  expect(repo.git('log', '--format=%s', 'origin/main..origin/feature/two')).toBe('The second thing')
  expect(github.violations).toEqual([])
})

test('--auto lands nothing without checks and a verdict; a stopped group resumes; one variation is kept', async () => {
  const { spinney, call, repo, projectId } = await startProject()
  const agent = await registerLaneAgent(spinney, { 'goal implement': ['sleep 600'] })
  const { id: groupId } = await call('groups.orchestrate', { projectId, goal: 'One thing', auto: true })
  await expect.poll(() => agent.promptsOf('goal implement')).toHaveLength(1)
  await call('groups.stop', { groupId })
  expect(await call('agents.list', {})).toEqual([])
  expect((await spinney.json('orchestrate', 'resume')).lanes).toMatchObject([
    { phase: 'ready', checks: 'none', verdict: 'approve' },
  ])
  expect(repo.has('goal.txt')).toBe(false)

  await registerLaneAgent(spinney, { '2 implement': ['echo other > 2.txt'] }, 'other')
  expect((await spinney.json('vary', 'Try it', 'scripted', 'other')).lanes).toMatchObject([
    { branch: 'try-scripted', phase: 'ready' },
    { branch: 'try-other', phase: 'ready' },
  ])
  await spinney.json('lane', 'keep', 'try-other')
  expect(await spinney.json('lane', 'land', 'try-other')).toMatchObject({
    state: 'done',
    lanes: [{ worktreeId: null }, {}],
  })
  expect([repo.read('2.txt'), repo.has('1.txt'), repo.git('show', 'try-scripted:1.txt')]).toEqual([
    'other\n',
    false,
    '1',
  ])
})

test('an agent’s group waits for the user and for the cap; a terminal is asked; a lane is stopped and skipped', async () => {
  const { spinney, call, projectId, create } = await startProject()
  const agent = await registerLaneAgent(spinney, {
    plan: [planOf(['slow'], ['after', 'slow'])],
    'slow implement': ['sleep 600'],
  })
  const script = `spinney --json orchestrate Mine --auto > refused; spinney orchestrate Mine --agent scripted > told; while echo .; do sleep 0.2; done`
  await call('agents.register', {
    name: 'boss',
    command: ['sh', '-c', `until [ -e go ]; do echo .; sleep 0.2; done; ${script}`],
  })
  await call('settings.update', { maxAgents: 1 })
  // While it waits for its group it lends its slot to the planner.
  const boss = (await create('boss', { agent: 'boss', task: 'Delegate' })).write({ go: '' })
  await expect.poll(() => boss.has('told') && boss.read('told')).toContain('proposed')
  expect(boss.read('refused')).toContain('user-only')
  await expect.poll(async () => (await call('agents.list', boss))[0].state).toBe('working')

  const shell = await call('terminals.open', boss)
  let shown = ''
  call('terminals.attach', { terminalId: shell.id }, { onItem: ({ data }) => (shown += data ?? '') }).catch(
    () => {},
  )
  await call('terminals.write', { terminalId: shell.id, data: 'spinney orchestrate resume\r' })
  await expect.poll(() => shown).toContain('run, backlog, or Enter')
  await call('terminals.write', { terminalId: shell.id, data: 'run\r' })
  await expect.poll(() => shown).toContain('The cap of 1 working agent is reached, so all of it is queued.')
  await call('agents.close', { agentId: (await call('agents.list', boss))[0].id })
  await expect.poll(() => agent.promptsOf('slow implement')).toHaveLength(1)

  const [{ id: groupId }] = await call('groups.list', { projectId })
  await expect(call('groups.lane', { groupId, lane: 'slow', action: 'land' })).rejects.toMatchObject({
    code: 'wrong-state',
  })
  expect((await spinney.json('lane', 'stop', 'slow')).lanes[0]).toMatchObject({
    phase: 'failed',
    blocker: 'You stopped it.',
  })
  expect(await call('agents.list', {})).toEqual([])
  expect((await spinney.json('lane', 'skip', 'slow')).lanes).toMatchObject([
    { skipped: true },
    { skipped: true },
  ])
  expect((await spinney.json('task', 'claim')).title).toBe('Build slow')
})

test('landing all lanes says which landed, and why each other did not', async () => {
  const { spinney, repo } = await startProject()
  await registerLaneAgent(spinney, {
    plan: [planOf(['web', 'api'], ['api'], ['left'], ['right'], ['late', 'right'], ['broken'])],
    'left implement': ['echo left > same.txt'],
    'right implement': ['echo right > same.txt'],
    'broken implement': ['exit 1'],
  })
  await spinney.json('orchestrate', 'Sell things')
  expect((await spinney.json('group', 'land')).error.code).toBe('wrong-state')
  await spinney.json('group', 'run')
  await spinney.json('lane', 'land', 'left')
  const { code, stdout } = await spinney.run(['--json', 'group', 'land'])
  expect([code, JSON.parse(stdout)]).toMatchObject([
    1,
    [
      { id: 'web', landed: true },
      { id: 'api', landed: true },
      { id: 'right', landed: false, reason: expect.stringContaining('same.txt') },
      { id: 'late', landed: false, reason: expect.stringContaining('waits for Build right') },
      { id: 'broken', landed: false, reason: expect.stringContaining('code 1') },
    ],
  ])
  expect(['web', 'api', 'late'].map((name) => repo.has(`${name}.txt`))).toEqual([true, true, false])
})

test('a lane lands neither while an agent works in it, nor in silence when the base’s checkout is in the way', async () => {
  const { spinney, call, repo, projectId } = await startProject()
  const agent = await registerLaneAgent(spinney, {
    plan: [planOf(['api'], ['idle'])],
    'api implement': [null, `echo half > api.txt; ${until('go')}; echo whole > api.txt`],
    'idle implement': ['true'],
  })
  await spinney.json('orchestrate', 'Sell things')
  await spinney.json('group', 'run')
  const lanes = async () => (await call('groups.list', { projectId }))[0].lanes
  const [{ branch, worktreeId }, idle] = await lanes()
  expect(idle.blocker).toBe('It changes no file')
  await spinney.json('lane', 'land', idle.branch)

  await spinney.json('send', branch, 'It leaks the key')
  await expect.poll(async () => (await lanes())[0].phase).toBe('implement')
  expect((await spinney.json('lane', 'land', branch)).error.message).toContain('is not ready')
  agent.release('go')
  await expect.poll(async () => (await lanes())[0].phase).toBe('ready')
  expect(agent.promptsOf('check').at(-1)).toContain('+whole')

  await call('agents.register', {
    name: 'other',
    command: ['sh', '-c', 'while :; do echo .; sleep 0.1; done'],
  })
  const other = await call('agents.start', { worktreeId, agent: 'other', task: 'Meddle' })
  await expect.poll(() => call('agents.list', {})).toContainEqual(expect.objectContaining({ turn: 'open' }))
  expect(await spinney.json('group', 'land')).toMatchObject([
    { reason: expect.stringContaining('other is at work') },
  ])
  await call('agents.close', { agentId: other.id })

  repo.write({ 'api.txt': 'mine' })
  await spinney.json('lane', 'retry', branch)
  expect(await spinney.json('group', 'land')).toMatchObject([
    { landed: false, reason: expect.stringContaining('api.txt') },
  ])
  expect(await call('inbox.list', {})).toContainEqual(
    expect.objectContaining({ title: `The lane ${branch} cannot land yet` }),
  )
  repo.git('clean', '-f', 'api.txt')
  await expect.poll(async () => (await lanes())[0].phase).toBe('landed')
  expect(repo.read('api.txt')).toBe('whole\n')
})

test('a planner gives its tasks their repositories, and a lane in two lands as one', async () => {
  const { spinney, api, web } = await startApiAndWeb()
  const plan = planOf(['rename'], ['note', 'rename'], ['solo'])
  const wrong = JSON.stringify({ ...plan, tasks: [{ ...plan.tasks[0], repositories: ['mobile'] }] })
  plan.tasks[0].repositories = ['api', 'web']
  const agent = await registerLaneAgent(spinney, {
    plan: [
      `test -f web/field.txt && echo '${wrong}' | spinney submit 2>&1 | grep 'no repository mobile' && echo '${JSON.stringify(plan)}' | spinney submit`,
    ],
    'rename implement': ['sed -i s/text/message/ api/greeting.json', 'echo message > web/field.txt'],
    'note implement': ['cp web/field.txt web/seen.txt'],
  })
  const group = await spinney.json('orchestrate', 'Rename it', '--with', web.repo.path, '--auto')
  expect(phases(group)).toEqual({ rename: 'landed', note: 'landed', solo: 'landed' })
  expect([api.repo.read('greeting.json'), web.repo.read('seen.txt'), api.repo.has('solo.txt')]).toEqual([
    '{"message":"Hello"}\n',
    'message\n',
    true,
  ])
  expect(agent.promptsOf('rename implement')[1]).toMatch(/web: The check[^]*The API has no field text/)
  expect(agent.promptsOf('check')[0]).toMatch(/In the repository web[^]*b\/field.txt/)
  expect(await spinney.json('group', 'clean')).toEqual({ keptBranches: [], keptWorktrees: [] })
  expect(await spinney.json('list', '--everywhere')).toEqual([])
})
