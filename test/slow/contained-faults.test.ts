// A fault stays where it happened: it never makes a running agent look ended.
import { once } from 'node:events'
import { readFileSync, renameSync } from 'node:fs'
import { connect, createServer, type Socket } from 'node:net'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { expect, onTestFinished, test } from 'vitest'
import { listProcesses } from '../../src/main/platform/system/process-table.ts'
import { socketPath } from '../../src/sockets/data-folder.ts'
import { startProject } from '../support/project.ts'
import { planOf, registerLaneAgent, until } from '../support/lanes.ts'
import { Checkout, createRepository } from '../support/repository.ts'
import { temporaryFolder } from '../support/sandbox.ts'
import { CLI } from '../support/spinney.ts'

/** Works until `rest` is there, and ends when `end` is. */
const WORK = 'until [ -e rest ]; do echo .; sleep 0.1; done; until [ -e end ]; do sleep 0.1; done'

async function startAgents(...branches: string[]) {
  const project = await startProject()
  await project.call('agents.register', { name: 'worker', command: ['sh', '-c', WORK, '{task}'] })
  const checkouts = []
  for (const branch of branches)
    checkouts.push(await project.create(branch, { agent: 'worker', task: 'Work' }))
  const agents = () => project.call('agents.list', {})
  await expect.poll(agents).toMatchObject(branches.map(() => ({ state: 'working', turn: 'open' })))
  return { ...project, checkouts, agents, before: await agents() }
}

test('while the database is locked an agent stays running, and how its turn ended is recorded afterwards', async () => {
  const { spinney, call, checkouts, agents, before } = await startAgents('rests', 'ends')
  const locker = new DatabaseSync(join(spinney.home, 'spinney.db'))
  locker.exec('BEGIN IMMEDIATE')
  checkouts[0].write({ rest: '' })
  checkouts[1].write({ rest: '', end: '' })
  const terminals = () =>
    Promise.all(checkouts.map(async (checkout) => (await call('terminals.list', checkout))[0]))
  await expect.poll(terminals).toMatchObject([{ printing: false, exitCode: null }, { exitCode: 0 }])

  await expect(call('settings.update', { maxAgents: 3 })).rejects.toMatchObject({ code: 'database-locked' })
  expect(await call('agents.resume', { agentId: before[0].id })).toMatchObject({
    pid: before[0].pid,
    turn: 'open',
  })
  locker.close()
  await expect.poll(agents).toMatchObject([
    { state: 'done', turn: 'finished', pid: before[0].pid },
    { state: 'exited', turn: 'finished' },
  ])
  expect(await call('terminals.list', checkouts[0])).toHaveLength(1)
})

test('a broken connection to the terminal host is made again, and what happened meanwhile is caught up', async () => {
  const { spinney, call, checkouts, agents, before } = await startAgents('stays', 'ends')
  // The next host connects through a relay, which the test can hold up and cut.
  const path = socketPath(spinney.home, 'terminals')
  renameSync(path, `${path}2`)
  const connections: Socket[] = []
  let opened = Promise.resolve()
  const relay = createServer(async (near) => {
    await opened
    const far = connect(`${path}2`)
    connections.push(near, far)
    for (const [from, to] of [
      [near, far],
      [far, near],
    ])
      from
        .on('error', () => {})
        .on('close', () => to.destroy())
        .pipe(to)
  }).listen(path)
  onTestFinished(() => void relay.close())
  await once(relay, 'listening')
  await spinney.killHost()
  expect(await agents()).toMatchObject(before.map(({ pid }) => ({ pid })))

  const reopen = Promise.withResolvers<void>()
  opened = reopen.promise
  const reconnected = once(relay, 'connection')
  for (const socket of connections) socket.destroy()
  await reconnected
  checkouts[1].write({ rest: '', end: '' })
  await expect.poll(async () => (await listProcesses()).some(({ pid }) => pid === before[1].pid)).toBe(false)
  expect((await agents())[0]).toMatchObject({ state: 'working', pid: before[0].pid })
  reopen.resolve()
  await expect.poll(agents).toMatchObject([
    { state: 'working', pid: before[0].pid },
    { state: 'exited', turn: 'finished' },
  ])
  expect(await call('terminals.open', checkouts[0])).toMatchObject({ exitCode: null })
})

test('agents count as ended once the terminal host is really gone, and a new one starts', async () => {
  const { call, agents, before } = await startAgents('topic')
  process.kill((await listProcesses()).find(({ pid }) => pid === before[0].pid)!.parent, 'SIGKILL')
  await expect.poll(agents).toMatchObject([{ state: 'failed', died: true, pid: null }])
  expect((await call('agents.resume', { agentId: before[0].id })).pid).toEqual(expect.any(Number))
})

test('the terminal host logs an uncaught error, and goes on', async () => {
  const project = await startProject()
  await project.spinney.stop()
  // Loaded into every Node process that the host starts; only the terminal host is sent the signal.
  project.repo.write({ 'fault.cjs': `process.on('SIGUSR2', () => { throw new Error('A planted fault') })` })
  project.spinney.env.NODE_OPTIONS = `--require ${join(project.repo.path, 'fault.cjs')}`
  const topic = await project.create('topic')
  const shell = await project.call('terminals.open', topic)
  process.kill((await listProcesses()).find(({ pid }) => pid === shell.pid)!.parent, 'SIGUSR2')
  await expect
    .poll(() => readFileSync(join(project.spinney.home, 'terminal-host.log'), 'utf8'))
    .toContain('A planted fault')
  expect(await project.call('terminals.open', topic)).toMatchObject({ exitCode: null })
  expect(await project.call('terminals.list', topic)).toHaveLength(2)
})

test('a creation, a landing and a lane that meet a long lock all carry on after it', async () => {
  const steps = new Checkout(temporaryFolder())
  const held = `[ ! -e ${steps.path}/hold ] || until [ -e ${steps.path}/go ]; do sleep 0.05; done`
  const setup = JSON.stringify({ setup: [held], checks: ['true'] })
  const { spinney, call, repo, create, trust, projectId } = await startProject(
    createRepository({ '.spinney/worktree.json': setup }),
  )
  await trust()
  const agent = await registerLaneAgent(spinney, {
    plan: [planOf(['api'])],
    'api implement': [`${until('go')}; echo api > api.txt`],
  })
  const group = spinney.json('orchestrate', 'Sell things', '--auto')
  await expect.poll(() => agent.promptsOf('api implement')).toHaveLength(1)
  const topic = await create('topic')
  topic.commit({ 'topic.txt': '' })
  steps.write({ hold: '' })
  const [landing, creation] = [spinney.json('land', 'topic'), spinney.json('new', 'late', '--agent', 'none')]
  const running = async (name: string) =>
    (await call('host.status', {})).running.filter((work) => work.startsWith(`${name} in `))
  await expect.poll(() => running('Setup')).toHaveLength(2)
  expect(await running('scripted')).toHaveLength(1)
  await expect
    .poll(() => call('landing.list', { projectId }))
    .toMatchObject([{ terminalId: expect.any(String) }])

  const locker = new DatabaseSync(join(spinney.home, 'spinney.db'), { timeout: 20_000 })
  locker.exec('BEGIN IMMEDIATE')
  steps.write({ go: '' })
  agent.release('go')
  await expect.poll(async () => [...(await running('Setup')), ...(await running('scripted'))]).toEqual([])
  await expect(call('settings.update', { maxAgents: 3 })).rejects.toMatchObject({ code: 'database-locked' })
  locker.close()

  expect((await creation).error.code).toBe('database-locked')
  expect(await spinney.json('retry', 'late')).toMatchObject({ state: 'ready' })
  await landing
  expect(await group).toMatchObject({ lanes: [{ phase: 'landed' }] })
  expect([repo.has('topic.txt'), repo.has('api.txt')]).toEqual([true, true])
  expect(repo.git('worktree', 'list')).not.toContain('detached')
})

test('`spinney mcp` finds the next host after one has ended', async () => {
  const { spinney, repo } = await startProject()
  const client = new Client({ name: 'test', version: '1' })
  const env = spinney.env as Record<string, string>
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: repo.path, env }),
  )
  onTestFinished(() => client.close())
  await spinney.killHost()
  await spinney.json('list')
  expect(await client.callTool({ name: 'list_notes' })).toEqual({
    content: [{ type: 'text', text: '{"items":[]}' }],
  })
})
