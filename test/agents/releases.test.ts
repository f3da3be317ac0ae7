// Releases that reject how today's are started, and the modes in which an agent works unattended.
import { expect, test } from 'vitest'
import { startWithAgents } from './support/agents.ts'
import { OTHER_RELEASES } from './support/vendors.ts'

test.each([
  ['claude', '2.1.62'],
  ['codex', '0.136.0'],
] as const)(
  '%s %s starts, says that it lacks the mode auto, asks, and has its tools',
  async (agent, version) => {
    const programs = { [agent]: OTHER_RELEASES[agent] }
    const { call, create, model, until, question, type } = await startWithAgents(undefined, { programs })
    model.on('Add a greeting', { shell: 'git branch greeted', ask: true }, { tool: 'list_worktrees' })
    const topic = await create('topic', { agent, task: 'Add a greeting', permissionMode: 'auto' })
    if (agent === 'claude') {
      // This release asks about each worktree.
      expect((await question()).detail).toContain('one you trust?')
      await type(topic, '\r')
      await expect.poll(() => model.saw('Add a greeting')).not.toEqual([])
    }
    const asked = await question()
    expect(asked.detail).toContain('git branch greeted')
    await call('inbox.answer', { id: asked.id, choice: 'allow' })
    expect(await until(topic, 'done')).toMatchObject({
      permissionMode: 'edits',
      missing: [expect.stringContaining('no mode “Auto”')],
    })
    expect(topic.git('branch')).toContain('greeted')
    expect(model.saw('the branch topic, whose base is main').at(-1)).toContain('isMain')
    expect(await call('agents.versions', {})).toContainEqual(
      expect.objectContaining({ name: agent, version }),
    )
  },
)

test('OpenCode 2 starts without the plugin, says so, and still asks before a command', async () => {
  const programs = { opencode: OTHER_RELEASES.opencode }
  const { create, model, agentIn, screenOf, until, type } = await startWithAgents(undefined, { programs })
  model.on('Add a greeting', { shell: 'touch greeting.txt' })
  const topic = await create('topic', { agent: 'opencode', task: 'Add a greeting' })
  await expect.poll(async () => screenOf(await agentIn(topic))).toMatch(/Permission required/)
  expect((await until(topic, 'needs-you')).missing).toEqual([expect.stringContaining('only in OpenCode 1')])
  expect(topic.has('greeting.txt')).toBe(false)
  await type(topic, '\r')
  await until(topic, 'done')
  expect(topic.has('greeting.txt')).toBe(true)
  expect(model.saw('the branch topic, whose base is main')).not.toEqual([])
})

test('in the mode auto Codex works unasked, and the spinney command works inside its sandbox', async () => {
  const { create, model, until, spinney } = await startWithAgents()
  await spinney.json('agent', 'mode', 'auto')
  const connects = `require('net').connect(process.env.SPINNEY_HOME + '/run/host.sock').on('error', (error) => console.log('socket', error.code))`
  model.on('Take a note', {
    shell: `node -e "${connects}"; spinney note add "From the sandbox" && touch noted.txt`,
  })
  const topic = await create('topic', { agent: 'codex', task: 'Take a note' })
  expect(await until(topic, 'done')).toMatchObject({ permissionMode: 'auto', missing: [] })
  expect(model.saw('socket EPERM')).not.toEqual([])
  expect(topic.has('noted.txt')).toBe(true)
  expect((await spinney.run(['note', 'list'])).stdout).toContain('From the sandbox')
})

test('in the mode auto Claude Code edits unasked, and has its tools', async () => {
  const { call, create, model, until, screenOf } = await startWithAgents()
  const topic = await create('topic')
  model.on(
    'Add a greeting',
    { native: 'Write', input: { file_path: `${topic.path}/hi.txt`, content: 'hi' } },
    { tool: 'list_worktrees' },
  )
  const { worktreeId } = topic
  await call('agents.start', { worktreeId, agent: 'claude', task: 'Add a greeting', permissionMode: 'auto' })
  await expect.poll(() => model.saw('isMain')).not.toEqual([])
  expect(await screenOf(await until(topic, 'done'))).toContain('auto mode on')
  expect(topic.read('hi.txt')).toBe('hi')
})
