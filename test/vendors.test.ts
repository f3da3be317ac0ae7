// How the vendors' programs are started, with scripts in their places. The real ones are driven in test/agents.
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { credentialOf } from '../src/sockets/credentials.ts'
import { greet } from '../src/sockets/link.ts'
import { connectByMail } from '../src/sockets/mailbox.ts'
import { addProject, startSpinney } from './support/project.ts'
import { Checkout } from './support/repository.ts'
import { isolatedEnvironment, temporaryFolder } from './support/sandbox.ts'

/** It notes how it was started in its checkout, and each question about itself in `asked`. */
const standIn = (version: string, help: string, then: string) => `#!${process.execPath}
const { appendFileSync, renameSync, writeFileSync } = require('node:fs')
const args = process.argv.slice(2)
const answer = ${JSON.stringify({ '--version': version, '--help': help })}[args[0]]
if (answer !== undefined) {
  appendFileSync(process.argv[1] + '.asked', args[0] + '\\n')
  console.log(answer)
  process.exit(answer ? 0 : 1)
}
if (args.includes('app-server')) process.exit(2)
writeFileSync('started.draft', JSON.stringify({ args, env: process.env }))
renameSync('started.draft', 'started.json')
${then}
`

async function start() {
  const root = new Checkout(temporaryFolder())
  const project = await addProject(startSpinney(isolatedEnvironment(root.path)))
  const install = (program: string, version = '', help = '', then = 'process.stdin.resume()') =>
    root.write({ [`bin/${program}`]: standIn(version, help, then) }, 0o755)
  let count = 0
  async function launch(agent: string, more = {}) {
    const topic = await project.create(`topic-${++count}`, { agent, task: 'Fix it', ...more })
    await expect.poll(() => topic.has('started.json')).toBe(true)
    const [shown] = await project.call('agents.list', { worktreeId: topic.worktreeId })
    return { ...shown, topic, ...JSON.parse(topic.read('started.json')) }
  }
  return { ...project, root, install, launch }
}

test('a program is asked for its version once, and again when its file changes', async () => {
  const { spinney, root, install, launch } = await start()
  install('claude', '2.1.9 (Claude Code)', '--permission-mode (choices: "default")')
  const old = await launch('claude', { permissionMode: 'auto' })
  expect(old.args).toContain('--permission-mode=acceptEdits')
  expect(old).toMatchObject({ permissionMode: 'edits', missing: [expect.stringContaining('no mode “Auto”')] })
  await spinney.killHost()
  expect((await launch('claude')).args).toContain('--permission-mode=default')
  expect((await spinney.run(['agent', 'list'])).stdout).toMatch(/2\.1\.9[^]*claude: .*no mode “Auto”/)
  expect(root.read('bin/claude.asked')).toBe('--version\n--help\n')
  expect(await spinney.call('host.doctor', {})).toContainEqual(
    expect.objectContaining({ state: 'warning', detail: expect.stringContaining('Claude Code 2.1.9') }),
  )

  install('claude', '2.1.358 (Claude Code)', '--permission-mode (choices: "manual", "auto")')
  expect((await launch('claude')).args).toContain('--permission-mode=manual')
  expect(await launch('claude', { permissionMode: 'auto' })).toMatchObject({
    args: expect.arrayContaining(['--permission-mode=auto']),
    missing: [],
  })
})

test('a program that tells nothing starts with what is safe, and says so', async () => {
  const { install, launch } = await start()
  for (const program of ['claude', 'codex', 'opencode']) install(program)
  const [claude, codex, opencode] = [
    await launch('claude'),
    await launch('codex', { permissionMode: 'auto' }),
    await launch('opencode'),
  ]
  expect(claude.args).toContain('--permission-mode=default')
  expect(codex.args).toEqual(expect.arrayContaining(['--ask-for-approval=on-request']))
  expect(codex.args.join()).not.toMatch(/--no-daemon|--approve-for-me/)
  expect(codex.args.at(-1)).toContain('You run in Spinney')
  const config = JSON.parse(opencode.env.OPENCODE_CONFIG_CONTENT)
  expect([config.plugin, config.permission]).toEqual([undefined, { bash: 'ask', edit: 'ask' }])
  for (const { missing } of [claude, codex, opencode])
    expect(missing[0]).toContain('did not tell its version')
})

test('the project’s default mode holds for the user, and never raises an agent’s side work', async () => {
  const { spinney, call, install, launch } = await start()
  install('gemini')
  await call('agents.register', { name: 'mine', command: ['sleep', '600'] })
  expect(await spinney.json('agent', 'mode')).toEqual({ mode: 'ask' })
  expect((await spinney.run(['agent', 'mode', 'reckless'])).code).not.toBe(0)
  await spinney.json('agent', 'mode', 'bypass')
  expect((await launch('gemini')).args).toContain('--approval-mode=yolo')

  const parent = await launch('gemini', { permissionMode: 'auto' })
  expect(parent).toMatchObject({
    permissionMode: 'edits',
    missing: [expect.stringContaining('Gemini has no')],
  })
  const asAgent = async (...args: string[]) => {
    const env = { SPINNEY_AGENT_TOKEN: parent.env.SPINNEY_AGENT_TOKEN }
    return JSON.parse((await spinney.run(['--json', ...args], { env, cwd: parent.topic.path })).stdout)
  }
  const modeOf = async ({ id }: { id: string }) =>
    (await call('agents.list', { worktreeId: id }))[0].permissionMode
  expect(await modeOf(await asAgent('new', 'side', '--task', 'More'))).toBe('edits')
  expect(await modeOf(await asAgent('new', 'own', '--task', 'More', '--agent', 'mine'))).toBe('ask')
  expect((await asAgent('new', 'lax', '--permission-mode', 'auto')).error.code).toBe('user-only')
  expect((await asAgent('agent', 'mode', 'auto')).error.code).toBe('user-only')
})

test('a command that the user registered keeps its name and stays the default', async () => {
  const { call, install, create } = await start()
  for (const program of ['goose', 'crush']) install(program)
  await call('agents.register', { name: 'crush', command: ['sh', '-c', 'touch mine; sleep 600'] })
  expect((await call('agents.programs', {})).filter(({ installed }) => installed)).toMatchObject([
    { name: 'goose', isDefault: false },
    { name: 'crush', isDefault: true, permissionModes: [] },
  ])
  const topic = await create('topic', { agent: 'crush' })
  await expect.poll(() => topic.has('mine')).toBe(true)
})

test('a plain vendor is refused in a mode that it would not keep to, or could do nothing in', async () => {
  const { spinney, call, projectId, install, launch, create } = await start()
  install('amp')
  install('goose')
  install('cursor-agent', '2026.11.02-abc', '--auto-review')
  await expect(create('lax', { agent: 'amp' })).rejects.toThrow('Amp runs its tools without asking')
  const goose = await launch('goose', { permissionMode: 'auto' })
  await expect(call('agents.handOver', { worktreeId: goose.worktreeId, agent: 'amp' })).rejects.toThrow(
    'Amp runs its tools',
  )
  expect(await call('agents.list', {})).toMatchObject([{ pid: goose.pid }])
  expect(goose).toMatchObject({
    args: ['run', '--interactive', expect.stringMatching(/^--text=Fix it\n\nYou run in Spinney/)],
    env: { GOOSE_MODE: 'smart_approve' },
  })

  const vary = (agent: string, permissionMode?: string) =>
    call('groups.vary', { projectId, task: 'Fix it', agents: [1, 2].map(() => ({ agent, permissionMode })) })
  await expect(vary('cursor')).rejects.toThrow('In a lane Cursor has no way to ask you')
  await expect(vary('goose', 'auto')).rejects.toThrow('In a lane Goose has no way to ask you')
  expect(await call('groups.list', { projectId })).toEqual([])
  await spinney.json('agent', 'mode', 'auto')
  await vary('cursor')
  const started = async () =>
    (await call('worktrees.list', { projectId }))
      .filter(({ branch, path }) => branch?.includes('cursor') && existsSync(join(path, 'started.json')))
      .map(({ path }) => JSON.parse(readFileSync(join(path, 'started.json'), 'utf8')).args.slice(0, 4))
  await expect.poll(started).toContainEqual(['--auto-review', '--print', '--trust', '--'])
})

test('Aider stays open in a card: its task is typed at its prompt, and at no question before that', async () => {
  const { call, install, launch } = await start()
  const converses = `process.stdin.setRawMode(true)
    process.stdout.write('\\x1b[?2004hAdd .aider* to .gitignore? (Y)es/(N)o [Yes]: ')
    process.stdin.once('data', (answer) => {
      writeFileSync('answer', answer)
      process.stdin.on('data', (keys) => appendFileSync('typed', keys))
      process.stdout.write('\\r\\narchitect> ')
    })`
  install('aider', '', '', converses)
  const { topic, args, terminalId, worktreeId } = await launch('aider', { task: '/run it\nand more' })
  expect(args).toEqual([expect.stringMatching(/^--read=/)])
  const shown = async () => (await call('agents.list', { worktreeId }))[0]
  await expect.poll(async () => (await shown()).state).toBe('done')
  await call('terminals.write', { terminalId, data: 'n' })
  await expect
    .poll(() => topic.has('typed') && topic.read('typed'))
    .toBe('\x1b[200~Task: /run it\nand more \x1b[201~\r')
  expect(topic.read('answer')).toBe('n')
  expect((await shown()).exitCode).toBeNull()
})

test('the mailbox serves an agent across hosts, and neither the user’s credential nor a link', async () => {
  const { spinney, call, root, install, launch } = await start()
  install('gemini')
  const { SPINNEY_MAILBOX: mailbox, SPINNEY_AGENT_TOKEN: token } = (await launch('gemini')).env
  await spinney.killHost()
  await call('host.status', {})
  const link = await greet(connectByMail(mailbox), 'host', { token })
  expect(await link.call('agents.list', {})).toMatchObject([{ name: 'gemini' }])
  await expect(link.call('settings.update', { maxAgents: 1 })).rejects.toThrow('Only the user')
  link.close()

  const asUser = connectByMail(mailbox)
  const credential = credentialOf(spinney.home, 'host')
  await expect(greet(asUser, 'host', { credential })).rejects.toThrow('did not show')
  asUser.destroy()

  root.write({ precious: 'mine\n' })
  symlinkSync(join(root.path, 'precious'), join(mailbox, `${crypto.randomUUID()}.calls`))
  await expect.poll(() => readdirSync(mailbox)).toEqual([])
  expect(root.read('precious')).toBe('mine\n')
})
