// Agents with no adapter. The vendors' own programs are driven in test/agents.
import { request } from 'node:http'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { expect, onTestFinished, test } from 'vitest'
import { startProject } from './support/project.ts'
import { CLI } from './support/spinney.ts'

async function startWith(script: string) {
  const project = await startProject()
  await project.call('agents.register', {
    name: 'script',
    command: ['bash', '-c', script, 'script', '{task}'],
  })
  const states = async () => (await project.call('agents.list', {})).map(({ state }) => state)
  return {
    ...project,
    states,
    start: (branch: string) => project.create(branch, { agent: 'script', task: `Do ${branch}` }),
  }
}

test('the cap queues tasks, says why, keeps the queue over a restart, and starts them in order', async () => {
  const { spinney, call, start, states } = await startWith(
    'echo "$1" > task; until [ -e go ]; do echo .; sleep 0.2; done',
  )
  expect(await spinney.json('agent', 'cap', '1')).toEqual({ maxAgents: 1 })
  expect((await spinney.json('agent', 'cap', 'many')).error.code).toBe('invalid-input')
  const [first, second, third, fourth] = [
    await start('a'),
    await start('b'),
    await start('c'),
    await start('d'),
  ]
  await spinney.killHost()
  expect(await call('agents.list', {})).toMatchObject([
    { state: 'working' },
    { state: 'queued', detail: 'The cap of 1 working agent is reached; next in line' },
    { state: 'queued', detail: expect.stringContaining('1 ahead') },
    { state: 'queued' },
  ])
  first.write({ go: '' })
  await expect.poll(states).toEqual(['exited', 'working', 'queued', 'queued'])
  await expect.poll(() => second.has('task') && second.read('task')).toBe('Do b\n')
  expect(await spinney.json('inbox')).toMatchObject([
    { kind: 'finished', agent: 'script', worktreeId: first.worktreeId },
  ])

  await call('agents.close', { agentId: (await call('agents.list', third))[0].id })
  await call('settings.update', { maxAgents: 2 })
  await expect.poll(states).toEqual(['exited', 'working', 'working'])
  await expect.poll(() => [third.has('task'), fourth.has('task')]).toEqual([false, true])
})

test('a bell needs the user; a message is pasted and never entered; an exited command gets it as its task', async () => {
  const { spinney, call, start, states } = await startWith(
    `printf 'Well?\\a'; read -r line; echo "$1: $line" >> log; exit 3`,
  )
  const topic = await start('topic')
  await expect.poll(states).toEqual(['needs-you'])
  const [item] = await call('inbox.list', {})
  expect((await spinney.json('answer', item.id, 'yes')).error.hint).toContain('terminal')
  expect(await spinney.json('send', 'topic', 'one\rtwo\x03\x1b[31m')).toMatchObject({ delivery: 'pasted' })
  expect((await spinney.json('send', 'topic', ' \x07')).error.code).toBe('invalid-input')
  expect((await spinney.json('sleep', 'topic')).error.code).toBe('cannot-sleep')
  expect(topic.has('log')).toBe(false)
  const [{ terminalId }] = await call('agents.list', {})
  await call('terminals.write', { terminalId: terminalId!, data: '\r' })
  await expect.poll(() => call('agents.list', {})).toMatchObject([{ state: 'exited', detail: 'Exit code 3' }])
  expect(topic.read('log')).toBe('Do topic: one two\n')
  expect(await spinney.json('send', 'topic', 'Again')).toMatchObject({ delivery: 'delivered' })
  await expect.poll(states).toEqual(['needs-you'])
})

test('a redraw after a resize does not withdraw a question', async () => {
  const { call, start, states } = await startWith(
    `trap 'printf "Well?"' WINCH; printf 'Well?\\a'; while :; do sleep 0.05; done`,
  )
  await start('topic')
  await expect.poll(states).toEqual(['needs-you'])
  const [[{ terminalId }], asked] = [await call('agents.list', {}), await call('inbox.list', {})]
  // A viewer gets the redraw over the same connection as any news of activity, and after it.
  const seen: string[] = []
  const onItem = (output) => seen.push(output.type === 'data' ? output.data : output.type)
  call('terminals.attach', { terminalId: terminalId! }, { onItem }).catch(() => {})
  await expect.poll(() => seen).toEqual(['screen'])
  await call('terminals.resize', { terminalId: terminalId!, cols: 50, rows: 20 })
  await expect.poll(() => seen).toContain('Well?')
  expect([await states(), await call('inbox.list', {})]).toEqual([['needs-you'], asked])
})

test('an agent’s tools work over HTTP, stdio and the CLI, in its own worktree, and approve nothing', async () => {
  const { spinney, call, start, create, projectId } = await startWith(
    'echo "$SPINNEY_INSTRUCTIONS" > told; echo "$SPINNEY_AGENT_URL $SPINNEY_AGENT_TOKEN" > access; exec sleep 600',
  )
  const [topic] = [await start('topic'), await create('other')]
  await expect.poll(() => topic.has('access') && topic.read('access')).toMatch(/\n$/)
  expect(topic.read('told')).toMatch(
    /branch topic, whose base is main[^]*database[^]*not yours to stop[^]*git stash/,
  )
  const [url, token] = topic.read('access').trim().split(' ')
  const headers = { authorization: `Bearer ${token}` }
  const asAgent = {
    cwd: topic.path,
    env: { ...spinney.env, SPINNEY_AGENT_TOKEN: token } as Record<string, string>,
  }

  for (const transport of [
    new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit: { headers } }),
    new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], ...asAgent }),
  ]) {
    const client = new Client({ name: 'test', version: '1' })
    onTestFinished(() => client.close())
    await client.connect(transport)
    const { tools } = await client.listTools()
    expect(tools.map(({ name }) => name)).toEqual(
      expect.arrayContaining(['create_worktree', 'start_apps', 'browser_console']),
    )
    expect(tools.flatMap(({ inputSchema }) => Object.keys(inputSchema.properties!))).not.toContain(
      'worktreeId',
    )
    const use = async (name: string, input = {}) =>
      (await client.callTool({ name, arguments: input })).content[0].text
    expect(JSON.parse(await use('list_worktrees')).items).toHaveLength(3)
    expect(await use('create_worktree', { agent: 'script', permissionMode: 'bypass' })).toContain('user-only')
    expect(await use('notify_user')).toContain('invalid-input')
    expect(await use('browser_screenshot')).toContain('no-window')
  }

  const statusOf = (sent: object) =>
    new Promise((resolve) =>
      request(`${url}/hook`, { method: 'POST', headers: { ...sent } }, (reply) =>
        resolve(reply.resume().statusCode),
      ).end('{}'),
    )
  const attempts = [
    headers,
    {},
    { ...headers, origin: 'http://page.invalid' },
    { ...headers, host: 'page.invalid' },
  ]
  expect(await Promise.all(attempts.map(statusOf))).toEqual([200, 401, 403, 403])

  const refusal = async (args: string[], input = '') =>
    JSON.parse((await spinney.run(['--json', ...args], { ...asAgent, input })).stdout).error?.code
  expect(
    await Promise.all([
      refusal(['answer', 'x', 'allow']),
      refusal(['stop', 'other']),
      refusal(['submit'], '{"run": 1'),
    ]),
  ).toEqual(['user-only', 'not-your-worktree', 'invalid-input'])
  expect(await refusal(['submit'], '{"checks": ["npm test"]}')).toBeUndefined()
  expect((await call('proposals.get', { projectId }))?.draft?.checks).toEqual(['npm test'])
  expect((await call('setup.show', { projectId })).checks).toEqual([])
})
