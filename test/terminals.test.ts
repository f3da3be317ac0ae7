import { spawn } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { expect, onTestFinished, test } from 'vitest'
import { listProcesses } from '../src/main/platform/system/process-table.ts'
import { addProject, startProject, startSpinney } from './support/project.ts'
import { createRepository } from './support/repository.ts'
import { CLI, type Spinney } from './support/spinney.ts'

/** A viewer that acknowledges nothing by itself. */
function view({ call }: Spinney, terminalId: string) {
  const seen = { screens: [] as string[], data: '', viewerId: 0 }
  const onItem = (item) => {
    if (item.type === 'screen') Object.assign(seen, { viewerId: item.viewerId }).screens.push(item.data)
    if (item.type === 'data') seen.data += item.data
  }
  call('terminals.attach', { terminalId }, { onItem }).catch(() => {})
  return seen
}

async function startShell() {
  const project = await startProject()
  const topic = await project.create('topic')
  const terminal = await project.call('terminals.open', topic)
  const type = (line: string) =>
    project.call('terminals.write', { terminalId: terminal.id, data: `${line}\r` })
  return { ...project, topic, terminal, type }
}

test('a terminal outlives a SIGKILL of the host, and prints on with nobody looking', async () => {
  const { spinney, call, topic, terminal, type } = await startShell()
  await type(
    `echo before-$((1+1)); until [ -e go ]; do sleep 0.05; done; seq 200000; printf '\\e[38;2;1;2;3m修正-%s\\n' after; touch done`,
  )
  await spinney.killHost()
  topic.write({ go: '' })
  await expect.poll(() => topic.has('done')).toBe(true)
  expect(await call('terminals.list', topic)).toMatchObject([
    { id: terminal.id, pid: terminal.pid, exitCode: null },
  ])
  const seen = view(spinney, terminal.id)
  await expect.poll(() => seen.screens[0] + seen.data).toContain('38;2;1;2;3m修正-after')
  expect(seen.screens[0].split('\n').length).toBeLessThan(5100)
})

test('a viewer that stalls holds nothing up, and gets a fresh screen when it speaks again', async () => {
  const { spinney, call, topic, terminal, type } = await startShell()
  const seen = view(spinney, terminal.id)
  await type('seq 400000; touch done')
  await expect.poll(() => topic.has('done')).toBe(true)
  expect(seen.data.length).toBeLessThan(2_000_000)
  await call('terminals.acknowledge', {
    terminalId: terminal.id,
    viewerId: seen.viewerId,
    chars: seen.data.length,
  })
  await expect.poll(() => seen.screens.length === 2 && seen.screens[1] + seen.data).toContain('400000\r\n')
})

test('a cursor query is answered once, and reaches no viewer', async () => {
  const { spinney, topic, terminal, type } = await startShell()
  const seen = view(spinney, terminal.id)
  await type(`printf '\\e[6n'; read -rsd R at; echo "at\${at:2}" > answer`)
  await expect.poll(() => topic.has('answer') && topic.read('answer')).toMatch(/^at\d+;\d+\n$/)
  expect(seen.data).not.toContain('\x1b[6n')
})

test('a shell has the worktree’s variables and the CLI, and none of Spinney’s own', async () => {
  const { topic, type } = await startShell()
  await type(
    'echo "$SPINNEY_BRANCH $SPINNEY_PORT $OFFSITE_PORT [$ELECTRON_RUN_AS_NODE] $(type -t spinney)" > variables',
  )
  const { first } = topic.worktree.ports!
  await expect
    .poll(() => topic.has('variables') && topic.read('variables'))
    .toBe(`topic ${first} ${first} [] file\n`)
})

test('`spinney attach` shows an agent and types to it; the agent cannot trust or force', async () => {
  const { spinney, call, create } = await startProject(
    createRepository({ '.spinney/worktree.json': '{"checks": ["true"]}' }),
  )
  await spinney.run(['trust'])
  await call('agents.register', {
    name: 'echo',
    command: ['bash', '-c', 'echo ready; read word; spinney --json remove --force topic; echo "got $word"'],
  })
  await create('topic', { agent: 'echo' })
  const { code, stdout } = await spinney.run(['attach', 'topic'], { input: 'hello\r' })
  expect([code, stdout]).toEqual([0, expect.stringMatching(/ready[^]*user-only[^]*got hello/)])
})

test('`host stop --all` ends every terminal and all that it started', async () => {
  const { spinney, call, create } = await startProject()
  await call('agents.register', {
    name: 'spawner',
    command: ['bash', '-c', `(setsid sh -c 'echo $$ > daemon; exec sleep 600' &); sleep 600`],
  })
  const topic = await create('topic', { agent: 'spawner' })
  await expect.poll(() => topic.has('daemon') && topic.read('daemon')).toMatch(/\d+\n/)
  const [agent] = await call('agents.list', {})
  const terminalHost = (await listProcesses()).find(({ pid }) => pid === agent.pid)!.parent
  await spinney.run(['host', 'stop', '--all'])
  const ours = [agent.pid, terminalHost, Number(topic.read('daemon'))]
  await expect.poll(async () => (await listProcesses()).filter(({ pid }) => ours.includes(pid))).toEqual([])
  expect(await spinney.json('host', 'status')).toEqual({ pid: null })
})

test('many clients at once share one host, which leaves when nothing needs it', async () => {
  const spinney = startSpinney()
  const results = await Promise.all(Array.from({ length: 5 }, () => spinney.run(['agent', 'list'])))
  expect(results.map(({ code }) => code)).toEqual([0, 0, 0, 0, 0])
  await expect.poll(() => readdirSync(join(spinney.home, 'run'))).not.toContain('host.sock')
})

test('a store from a newer Spinney is refused and left untouched', async () => {
  const spinney = startSpinney()
  const store = new DatabaseSync(join(spinney.home, 'spinney.db'))
  store.exec('PRAGMA user_version = 9999')
  expect((await spinney.json('agent', 'list')).error.code).toBe('data-too-new')
  expect(store.prepare('SELECT count(*) AS tables FROM sqlite_schema').get()!.tables).toBe(0)
  store.close()
})

test('a port window skips taken ports, is stable over restarts, and is freed on removal', async () => {
  const { spinney, create } = await startProject()
  const { first } = (await create('ports-of-mine')).worktree.ports!
  await spinney.killHost()
  expect(await spinney.json('env', 'ports-of-mine')).toMatchObject({
    SPINNEY_PORT_FIRST: String(first),
    SPINNEY_PORT_COUNT: '100',
  })
  await spinney.json('remove', 'ports-of-mine')
  expect((await create('ports-of-mine')).worktree.ports!.first).toBe(first)
  await spinney.json('remove', 'ports-of-mine')

  const server = createServer().listen(first + 42, '127.0.0.1')
  onTestFinished(() => void server.close())
  expect((await create('ports-of-mine')).worktree.ports!.first).not.toBe(first)
})

test('windows stay within SPINNEY_PORT_RANGE, which a command that starts the next host has too', async () => {
  const first = Number(process.env.SPINNEY_PORT_RANGE!.split('-')[0])
  const range = `${first}-${first + 249}`
  const { create, trust } = await addProject(
    startSpinney({ ...process.env, SPINNEY_PORT_RANGE: range }),
    createRepository({
      '.spinney/worktree.json': JSON.stringify({ setup: ['echo $SPINNEY_PORT_RANGE > range'] }),
    }),
  )
  await trust()
  const checkouts = [await create('one'), await create('two')]
  expect(checkouts.map(({ worktree }) => worktree.ports!.first).sort()).toEqual([first, first + 100])
  expect(checkouts[0].read('range')).toBe(`${range}\n`)
})

test('the CLI survives a reader that leaves early', async () => {
  const spinney = startSpinney()
  const child = spawn(process.execPath, [CLI, '--help'], { env: spinney.env })
  child.stdout.destroy()
  expect(await new Promise((resolve) => child.on('exit', resolve))).toBe(0)
})
