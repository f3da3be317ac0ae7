import { expect, test } from 'vitest'
import { CHECKS, planOf } from '../support/lanes.ts'
import { createRepository } from '../support/repository.ts'
import { startWithAgents } from './support/agents.ts'
import { TOKENS } from './support/protocols.ts'

const FINISH = { tool: 'finish_task', input: { summary: 'It is written.' } }

test('a goal of four tasks runs through Claude Code and Codex, is mended, survives a kill, and lands once', async () => {
  const { spinney, call, repo, projectId, model, trust } = await startWithAgents(createRepository(CHECKS))
  await trust()
  const plan = planOf(['api'], ['web', 'api'], ['docs'], ['logs'])
  for (const task of [plan.tasks[0], plan.tasks[3]]) task.agent = 'codex'
  const killed = Promise.withResolvers<void>()
  const afterKill = (shell: string) => () => killed.promise.then(() => ({ shell }))
  model
    .on(
      'Split the goal',
      { tool: 'submit_plan', input: planOf(['a', 'nowhere']) },
      { tool: 'submit_plan', input: plan },
    )
    .on('Task: Build api', { shell: 'echo broken > api.txt' }, FINISH)
    .on('api.txt:broken', { shell: 'echo api > api.txt' }, FINISH)
    .on('Task: Build web', { shell: 'cp api.txt web.txt' })
    .on('You have not handed this job in', FINISH)
    .on('Task: Build docs', afterKill('echo docs > docs.txt'), FINISH)
    .on('Task: Build logs', afterKill('echo logs > logs.txt'), FINISH)
    .on('Give a verdict', {
      tool: 'submit_verdicts',
      input: { verdicts: plan.tasks.map(({ id }) => ({ lane: id, verdict: 'approve' })) },
    })

  const running = spinney.run([
    'orchestrate',
    'Open a shop',
    '--auto',
    '--agent',
    'claude',
    '--permission-mode',
    'edits',
  ])
  const phases = async () => (await call('groups.list', { projectId }))[0]?.lanes.map(({ phase }) => phase)
  await expect.poll(phases, { timeout: 150_000 }).toEqual(['review', 'review', 'implement', 'implement'])
  const agents = await call('agents.list', {})
  const [lives, dies] = ['3-implement', '4-implement'].map((end) =>
    agents.find(({ id }) => id.endsWith(end))!,
  )
  expect([lives.name, dies.name]).toEqual(['claude', 'codex'])
  await spinney.killHost()
  await running
  process.kill(dies.pid!, 'SIGKILL')

  const resumed = spinney.run(['--json', 'orchestrate', 'resume'])
  await expect.poll(() => model.saw('You were interrupted')).not.toEqual([])
  expect((await call('agents.list', {})).find(({ id }) => id === lives.id)).toMatchObject({
    pid: lives.pid,
    turns: 1,
  })
  killed.resolve()
  const { code, stdout } = await resumed
  expect([code, JSON.parse(stdout).state, await phases()]).toEqual([0, 'done', Array(4).fill('landed')])

  expect(['api', 'web', 'docs', 'logs'].map((name) => repo.read(`${name}.txt`))).toEqual([
    'api\n',
    'api\n',
    'docs\n',
    'logs\n',
  ])
  expect(repo.git('log', '--no-merges', '--format=%s').split('\n').sort()).toEqual([
    'Build api',
    'Build api',
    'Build docs',
    'Build logs',
    'Build web',
    'Start',
  ])
  expect(model.saw('which is no task')).not.toEqual([])
  // The failure went to the conversation that had caused it.
  expect(model.saw('api.txt:broken')[0]).toContain('echo broken > api.txt')
  expect(model.saw('Give a verdict')[0]).toMatch(/b\/api.txt.*b\/web.txt.*b\/docs.txt.*b\/logs.txt/)
  const { models } = await call('usage.summary', { agentIds: JSON.parse(stdout).agentIds })
  expect(models.map(({ model: name }) => name.split('-')[0]).sort()).toEqual(['claude', 'gpt'])
})

test('a group stops at its token budget, goes on when that is raised, and takes a ready lane up again', async () => {
  const { spinney, call, projectId, model } = await startWithAgents()
  model
    .on('Split the goal', { tool: 'submit_plan', input: planOf(['api']) })
    .on('Task: Build api', { shell: 'touch api.txt' }, FINISH)
  const { id, state, note } = await spinney.json(
    'orchestrate',
    'Open a shop',
    '--agent',
    'codex',
    '--auto',
    '--budget',
    `${TOKENS.input}`,
  )
  expect([state, note, model.saw('Task: Build api')]).toEqual([
    'stopped',
    'Its budget of 100 tokens is used up.',
    [],
  ])
  expect((await spinney.json('orchestrate', 'resume')).error.code).toBe('budget-spent')
  await spinney.json('group', 'budget', id)
  // The reviewer hands in nothing, so nothing lands by itself.
  expect((await spinney.json('orchestrate', 'resume')).lanes).toMatchObject([
    { phase: 'ready', verdict: 'none' },
  ])

  const mayFinish = Promise.withResolvers<object>()
  model.on('It leaks', { shell: 'echo mended > api.txt' }, () => mayFinish.promise as never)
  const lane = async () => (await call('groups.list', { projectId }))[0].lanes[0]
  await spinney.json('send', 'build-api', 'It leaks the key')
  expect((await spinney.json('group', 'land')).error.message).toContain('No lane of this group can land')
  mayFinish.resolve({ say: 'Mended.' })
  await expect.poll(lane).toMatchObject({ phase: 'ready' })
  expect(model.saw('+mended')).not.toEqual([])
  expect(model.saw('It leaks').join()).not.toContain('You have not handed this job in')
})
