import { once } from 'node:events'
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { spawn } from 'node-pty'
import { describe, expect, onTestFinished, test } from 'vitest'
import { startSpinney } from '../support/project.ts'
import { CAN_MAKE_MACHINES, type RemoteMachine } from '../support/remote-machine.ts'
import { addArguments, startMachine, startRemoteProject } from '../support/remote-project.ts'
import { temporaryFolder } from '../support/sandbox.ts'
import { CLI, INSTALLED, type Spinney } from '../support/spinney.ts'

const leftOn = (box: RemoteMachine) => box.sh('find .spinney-remote 2>/dev/null || :')

function onTerminal({ env }: Spinney, args: string[], cli = CLI) {
  const terminal = spawn(process.execPath, [cli, ...args], { env: env as Record<string, string>, cols: 200 })
  let screen = ''
  terminal.onData((data) => (screen += data))
  return {
    shows: (text: string) => expect.poll(() => screen).toContain(text),
    screen: () => screen,
    type: (text: string) => terminal.write(text),
    exitCode: new Promise((resolve) => terminal.onExit(({ exitCode }) => resolve(exitCode))),
  }
}

describe.runIf(CAN_MAKE_MACHINES)('another machine', () => {
  test('it is added, worked on and removed, and its work is there when it is added again', async () => {
    const [box, spinney] = [await startMachine(), startSpinney()]
    const on = (...args: string[]) => spinney.json('--on', 'box', ...args)
    box.repository()
    expect(await spinney.json(...addArguments(box))).toMatchObject({
      name: 'box',
      destination: 'box',
      state: 'connected',
    })
    expect(box.wire.connections).toBe(1)
    expect((await spinney.json(...addArguments(box))).error.code).toBe('machine-exists')
    const twin = await spinney.json('remote', 'add', 'twin', 'box-again', '--ssh-config', box.sshConfig)
    expect(twin.error.message).toContain('as box')
    expect((await spinney.json('remote', 'add', 'x', '--', '-oProxyCommand=false')).error.code).toBe(
      'invalid-input',
    )
    expect((await spinney.json('--on', 'nowhere', 'list')).error.hint).toContain('box')

    expect((await on('list')).error.message).toBe('box has no project yet.')
    const { path } = await on('-C', '~/depot', 'new', 'csv', '--agent', 'none')
    const word = `it's $HOME \\ "a b"\n!`
    const script = 'id -un; printf %s "$1" > note.txt; exit 3'
    const ran = await spinney.run(['--on', 'box', 'exec', 'csv', '--', 'sh', '-c', script, 'sh', word])
    expect([ran.code, ran.stdout]).toEqual([3, 'builder\n'])
    const waiting = spinney.run(['--on', 'box', 'heavy', '--', 'sh', '-c', 'sleep 700 & touch begun; wait'])
    await expect.poll(() => box.sh('ls depot')).toContain('begun')
    box.wire.cut()
    box.wire.mend()
    expect((await waiting).code).toBe(255)
    await expect
      .poll(async () => [(await on('heavy')).running, box.sh('cat /proc/*/comm || :').includes('sleep')])
      .toEqual([[], false])
    expect((await on('answer', 'gone', 'allow')).error.hint).toContain('`spinney --on box inbox`')

    expect((await spinney.json('remote', 'remove', 'box')).name).toBe('box')
    expect([await spinney.json('remote', 'list'), readFileSync(join(path, 'note.txt'), 'utf8')]).toEqual([
      [],
      word,
    ])
    await spinney.json(...addArguments(box))
    expect((await on('list')).map(({ branch }) => branch)).toEqual(['csv'])
    expect((await spinney.json('list')).error.code).toBe('not-a-repository')
  })

  test('one that is unfit is refused with the cause, and nothing is left on it', async () => {
    const [box, spinney] = [await startMachine(), startSpinney()]
    async function refusal(program: string, script: string) {
      box.shadow(program, script)
      const { error } = await spinney.json(...addArguments(box))
      box.asRoot(`rm ${box.root}/bin/${program}`)
      expect([leftOn(box), await spinney.json('remote', 'list')]).toEqual(['', []])
      return `${error.code}: ${error.message}`
    }
    expect(await refusal('uname', 'echo FreeBSD')).toMatch(/^unsupported-system: box is FreeBSD/)
    expect(await refusal('getconf', 'exit 1')).toMatch(/^unsupported-system: .*without glibc/)
    expect(await refusal('getconf', 'echo glibc 2.17')).toMatch(/^unsupported-system: .*2\.17/)
    expect(await refusal('git', 'exit 127')).toBe('git-not-found: box has no Git.')
    expect(await refusal('git', 'echo git version 2.34.1')).toMatch(/^git-too-old: .*2\.34\.1/)
    box.asRoot(`mount -t tmpfs -o size=2m,uid=41001 tmpfs ${box.home}`)
    expect(await refusal('true', '')).toMatch(/^disk-full: .*is free/)
    // As with a quota, which df does not show.
    expect(await refusal('df', 'exit 1')).toMatch(/^disk-full: /)
  })

  test('with no Node there it gets one from npm, which is checked, and an upload that breaks leaves nothing', async () => {
    const box = await startMachine({ hasNode: false })
    const forger = createServer((_request, response) => response.end('not Node'))
    await once(forger.listen(0, '127.0.0.1'), 'listening')
    onTestFinished(() => void forger.close())
    const NPM_CONFIG_REGISTRY = `http://127.0.0.1:${(forger.address() as AddressInfo).port}`
    const misled = startSpinney({ ...process.env, NPM_CONFIG_REGISTRY })
    expect((await misled.json(...addArguments(box))).error.code).toBe('download-corrupt')

    const spinney = startSpinney({ ...process.env, ...JSON.parse(process.env.VITEST_NPM_SETTINGS!) })
    const target = { name: 'box', destination: 'box', sshConfig: box.sshConfig }
    const onItem = (step: string) => /Node.*50%/.test(step) && box.wire.cut()
    await expect(spinney.call('machines.add', target, { onItem })).rejects.toMatchObject({
      code: 'machine-unreachable',
    })
    await expect.poll(() => leftOn(box)).toBe('')
    box.wire.mend()
    await spinney.call('machines.add', target)
    const { pid } = await spinney.json('--on', 'box', 'host', 'status')
    expect(box.sh(`readlink /proc/${pid}/exe`)).toBe(join(box.home, '.spinney-remote/node-24/bin/node'))
  })

  test('an unknown key and a passphrase are asked once, and a changed key is refused in ssh’s words', async () => {
    const [box, spinney] = [await startMachine({ passphrase: 'open sesame', isKnown: false }), startSpinney()]
    await spinney.call('host.status', {})
    const { error } = await spinney.json(...addArguments(box))
    expect([error.code, error.message]).toEqual(['ssh-asks', expect.stringContaining('SHA256:')])

    const adding = onTerminal(spinney, addArguments(box))
    await adding.shows('continue connecting')
    adding.type('yes\r')
    await adding.shows('Enter passphrase')
    adding.type('wrong\r')
    await expect.poll(() => adding.screen().split('Enter passphrase').length).toBe(3)
    adding.type('open sesame\r')
    expect([await adding.exitCode, adding.screen().includes('sesame')]).toEqual([0, false])

    const states = async () => (await spinney.json('remote', 'list')).map(({ state }) => state)
    box.wire.cut()
    await expect.poll(states).toEqual(['offline'])
    box.wire.mend()
    expect(await states()).toEqual(['connected'])

    box.newKey('host')
    box.wire.cut()
    box.wire.mend()
    await expect.poll(states).toEqual(['blocked'])
    const refused = (await spinney.json('--on', 'box', 'list')).error
    expect([refused.code, refused.message]).toEqual([
      'host-key-changed',
      expect.stringContaining('REMOTE HOST IDENTIFICATION HAS CHANGED'),
    ])
  })

  test('a newer Spinney replaces the host under a running agent, and an older one leaves it', async () => {
    const { box, spinney, call, create, startAgent, on } = await startRemoteProject()
    const worktree = await create('csv')
    const agent = await startAgent(
      worktree.id,
      'while read -r line; do spinney --json host status > "$line"; echo "$line done"; done',
    )
    const { pid } = await call('host.status', {})
    await spinney.stop()

    const newer = temporaryFolder()
    for (const part of ['bin', 'out/main', 'package.json'])
      cpSync(join(INSTALLED, part), join(newer, part), { recursive: true })
    mkdirSync(join(newer, 'node_modules'))
    symlinkSync(join(INSTALLED, 'node_modules/node-pty'), join(newer, 'node_modules/node-pty'))
    writeFileSync(join(newer, 'out/main/added.js'), '')
    writeFileSync(join(newer, 'out/main/built-at.txt'), String(Date.now()))
    const attached = onTerminal(spinney, ['--on', 'box', 'attach', 'csv'], join(newer, 'bin/spinney.js'))
    await attached.shows('\x1b[2J')
    attached.type('first\r')
    await attached.shows('first done')
    const next = JSON.parse(box.sh(`cat ${worktree.path}/first`)).pid
    expect(next).not.toBe(pid)

    box.wire.cut()
    await attached.shows('The link to box is down')
    box.wire.mend()
    attached.type('second\r')
    await attached.shows('second done')
    attached.type('\x1d')
    expect(await attached.exitCode).toBe(0)

    await spinney.stop()
    expect((await on('host', 'status')).pid).toBe(next)
    expect(await call('agents.list', {})).toMatchObject([{ id: agent.id, pid: agent.pid }])
  })
})
