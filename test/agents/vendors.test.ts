import { expect, test } from 'vitest'
import { startWithAgents } from './support/agents.ts'
import { TOKENS } from './support/protocols.ts'

test('Claude Code’s questions and edits reach the inbox, and a subagent’s end is not its own', async () => {
  const { call, create, model, until, question, agentIn } = await startWithAgents()
  const options = ['Red', 'Blue'].map((label) => ({ label, description: `All ${label}` }))
  const [subagent, parent] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()]
  let parentAsked = false
  model
    .on('Paint it', {
      native: 'AskUserQuestion',
      input: { questions: [{ question: 'Which colour?', header: 'Colour', multiSelect: false, options }] },
    })
    .on('Delegate it', {
      native: 'Agent',
      input: {
        description: 'Look',
        prompt: 'Look around',
        subagent_type: 'general-purpose',
        run_in_background: true,
      },
    })
    .on('Look around', () => subagent.promise.then(() => ({ say: 'Nothing to see' })))
    .on('Nothing to see', () => {
      parentAsked = true
      return parent.promise.then(() => ({ say: 'All done' }))
    })
  const topic = await create('topic', { agent: 'claude', task: 'Paint it', model: 'haiku' })
  const asked = await question()
  expect(asked).toMatchObject({
    title: 'Which colour?',
    freeText: true,
    choices: [{ id: 'Red' }, { id: 'Blue' }],
  })
  await call('inbox.answer', { id: asked.id, choice: 'Dark green' })
  await until(topic, 'done')
  expect(JSON.parse(model.saw('Dark green')[0]).model).toContain('haiku')

  model.on('Note it', {
    native: 'Write',
    input: { file_path: `${topic.path}/colour.txt`, content: 'Dark green' },
  })
  await call('agents.send', { ...topic, text: 'Note it' })
  const edit = await question()
  expect(edit).toMatchObject({ title: expect.stringContaining('colour.txt'), detail: '+Dark green' })
  await call('inbox.answer', { id: edit.id, choice: 'deny' })
  await until(topic, 'done')
  expect(topic.has('colour.txt')).toBe(false)

  await call('agents.send', { ...topic, text: 'Delegate it' })
  await expect
    .poll(() => agentIn(topic))
    .toMatchObject({ state: 'working', detail: 'Waiting for a subagent' })
  subagent.resolve()
  await expect.poll(() => parentAsked).toBe(true)
  expect(await agentIn(topic)).toMatchObject({ state: 'working', unread: false })
  parent.resolve()
  await until(topic, 'done')
  const responses = model.requests.filter(({ scripted }) => scripted).length
  await expect
    .poll(async () => (await call('usage.summary', {})).total.output)
    .toBe(responses * TOKENS.output)
})

/** Each one's own call to write a file. */
const WRITES = {
  opencode: (filePath, content) => ({ native: 'write', input: { filePath, content } }),
  gemini: (file_path, content) => ({ native: 'write_file', input: { file_path, content } }),
  copilot: (path, file_text) => ({ native: 'create', input: { path, file_text } }),
  pi: (path, content) => ({ native: 'write', input: { path, content } }),
  qwen: (file_path, content) => ({ native: 'write_file', input: { file_path, content } }),
}

test.each(Object.keys(WRITES))('%s starts, asks, uses a tool, fails and resumes', async (agent) => {
  const { call, create, model, until, question, type, home, config } = await startWithAgents()
  model
    .on(
      'Add a greeting',
      { shell: 'touch greeting.txt' },
      { tool: 'list_worktrees' },
      { say: 'It greets **you**.' },
    )
    .on('Use the quota', { error: 'Your quota is used up' })
    .on('Think hard', () => new Promise(() => {}))
  const topic = await create('topic', { agent, task: 'Add a greeting' })
  const asked = await question()
  expect(asked.detail).toContain('touch greeting.txt')
  await call('inbox.answer', { id: asked.id, choice: 'allow' })
  const { id: agentId } = await until(topic, 'done')
  // Copilot writes its words down after it has reported the turn's end.
  await expect
    .poll(() => call('inbox.list', {}))
    .toMatchObject([{ kind: 'finished', detail: 'It greets **you**.' }])
  expect((await call('agents.conversation', { agentId })).exchanges).toEqual([
    { by: 'user', text: 'Add a greeting' },
    { by: 'agent', text: 'It greets **you**.' },
  ])
  expect(topic.git('status', '--porcelain')).toBe('?? greeting.txt')
  expect(model.saw('the branch topic, whose base is main').at(-1)).toContain('isMain')
  await expect.poll(async () => (await call('usage.summary', {})).total.output).toBe(3 * TOKENS.output)

  model.on('Write a farewell', WRITES[agent](`${topic.path}/bye.txt`, 'So long\n'))
  await call('agents.send', { ...topic, text: 'Write a farewell' })
  const edit = await question()
  expect([edit.title, edit.detail]).toEqual([
    expect.stringContaining('bye.txt'),
    expect.stringContaining('So long'),
  ])
  await call('inbox.answer', { id: edit.id, choice: 'deny' })
  await until(topic, 'done')
  expect(topic.has('bye.txt')).toBe(false)

  await call('agents.sleep', { agentId })
  await call('agents.send', { ...topic, text: 'Use the quota' })
  expect((await until(topic, 'failed')).detail).toContain('Your quota is used up')
  expect(model.saw('Use the quota')[0]).toContain('Add a greeting')

  await call('agents.send', { ...topic, text: 'Think hard' })
  await expect.poll(() => model.saw('Think hard')).not.toEqual([])
  // OpenCode and Copilot want the key twice.
  await expect
    .poll(() => type(topic, '\x1b').then(() => call('agents.list', {})), { interval: 400 })
    .toMatchObject([{ state: 'done' }])

  await call('agents.close', { agentId })
  expect(topic.git('status', '--porcelain', '--ignored')).toBe('?? greeting.txt')
  for (const file of ['.gemini/settings.json', '.config/opencode/opencode.json', '.copilot/settings.json'])
    expect(home.read(file)).toBe(config[file])
})

test('Gemini with no hooks has its turn recorded from the Enter', async () => {
  const { call, create, model, until, type, repo } = await startWithAgents()
  repo.commit({ '.gemini/settings.json': '{}' })
  model.on('Add one', { shell: 'touch one.txt' }).on('Add two', { shell: 'touch two.txt' })
  const topic = await create('topic', { agent: 'gemini', task: 'Add one', permissionMode: 'bypass' })
  const { worktreeId } = topic
  await expect.poll(() => topic.has('one.txt')).toBe(true)
  await until(topic, 'done')
  topic.write({ 'mine.txt': 'between the turns' })

  await type(topic, '\x1b[200~Add two\x1b[201~')
  await type(topic, '\r')
  expect((await call('review.undoable', { worktreeId })).turn).toBe('running')
  // It takes an Enter right after a paste as part of it.
  await expect.poll(() => type(topic, '\r').then(() => topic.has('two.txt')), { interval: 1000 }).toBe(true)
  await until(topic, 'done')
  expect((await call('review.previewUndo', { worktreeId })).files).toMatchObject([{ path: 'two.txt' }])
})

test.each(['copilot', 'pi', 'qwen'])(
  '%s is at its limit after a first turn that failed while no host ran',
  async (agent) => {
    const { spinney, call, create, model, until, screenOf, agentIn } = await startWithAgents()
    const hostGone = Promise.withResolvers<void>()
    model.on('Look around', { tool: 'list_worktrees' }, () =>
      hostGone.promise.then(() => ({ error: 'Your credit balance is too low' })),
    )
    const topic = await create('topic', { agent, task: 'Look around' })
    await expect.poll(() => model.saw('isMain')).not.toEqual([])
    const before = await agentIn(topic)
    await spinney.killHost()
    hostGone.resolve()
    await expect.poll(() => screenOf(before)).toContain('credit balance')
    await until(topic, 'limited')
    expect((await call('usage.summary', {})).total.output).toBe(TOKENS.output)
  },
)

test('Claude Code has failed if it will not start, or takes its task for a command', async () => {
  const { call, create, until } = await startWithAgents()
  const command = await create('command', { agent: 'claude', task: '/health returns 500' })
  const refused = await create('refused', { agent: 'claude', task: 'Fix it', permissionMode: 'bypass' })
  await until(refused, 'failed')
  await until(command, 'failed')
  expect(await call('inbox.list', {})).toMatchObject([
    // The tests' namespace makes their user root.
    { detail: expect.stringContaining('root') },
    { detail: expect.stringContaining('leading /') },
  ])
})
