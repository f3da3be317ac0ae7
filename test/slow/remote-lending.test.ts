import { execFileSync, spawn } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { startKeychain } from '../support/keychain.ts'
import { filesHolding } from '../support/leaks.ts'
import { CAN_MAKE_MACHINES } from '../support/remote-machine.ts'
import { startRemoteProject } from '../support/remote-project.ts'
import { Checkout } from '../support/repository.ts'
import { temporaryFolder } from '../support/sandbox.ts'

const VALUES = {
  SHARED: 'sk_live_51Hq+Zr7/Lm2vXc9TbW4',
  OWN: 'whsec_8fK2mQ9xLp4Rt7Vb',
  UNGRANTED: 'rk_test_Zx81Qw45Er67',
}
const TOKEN = 'forge-token-9d41c7e2'
const sha = (text: string | Buffer) => createHash('sha256').update(text).digest('hex')

const APP = `
const { PORT, API } = process.env
require('node:http').createServer(async (request, response) => {
  let received = 0
  for await (const chunk of request) received += chunk.length
  if (request.url === '/big') return response.end(Buffer.alloc(5_000_000, 'localhost:' + API))
  response.writeHead(200, { 'content-type': 'application/json', 'access-control-allow-origin': 'http://localhost:' + PORT })
  response.end(JSON.stringify({ api: 'http://localhost:' + API + '/orders', isOwnHost: request.headers.host === 'localhost:' + PORT, received }))
}).listen(PORT, '::1')`

describe.runIf(CAN_MAKE_MACHINES)('what another machine gets from this one', () => {
  test('keys and tokens are in its memory under their grants, never on its disk, and asked for again after a restart', async () => {
    const keychain = await startKeychain()
    onTestFinished(keychain.stop)
    const forge = 'http://127.0.0.1:3999'
    const env = { ...process.env, ...keychain.env, GITEA_URL: forge, GITEA_TOKEN: TOKEN }
    const { box, spinney, call, on, create, becomes, projectId, startAgent } = await startRemoteProject(
      undefined,
      env,
    )
    const worktree = await create('csv')
    // It keeps the host there running.
    await startAgent(worktree.id, 'cat')
    const set = (name: string, input: string, ...how: string[]) =>
      spinney.run([...how, 'secret', 'set', name], { input })
    await set('SHARED', 'an earlier value')
    await set('UNGRANTED', VALUES.UNGRANTED)
    await set('OWN', VALUES.OWN, '--on', 'box')
    for (const name of ['SHARED', 'OWN']) await on('secret', 'grant', name, 'csv', '--always')
    await set('SHARED', VALUES.SHARED)
    expect((await spinney.json('secret', 'list')).map(({ name }) => name)).toEqual(['SHARED', 'UNGRANTED'])
    box.sh(`git -C depot remote add origin ${forge}/owner/depot.git`)
    expect((await call('forge.status', { projectId })).repository?.signedIn).toBe(true)

    const use = (name: string) => {
      const { stdout, error } = box.spinney(
        `-C ${worktree.path} secret run ${name} -- sh -c 'printf %s "$${name}" | sha256sum'`,
      )
      return error?.code ?? stdout.split(' ')[0]
    }
    const askForge = () => box.spinney('-C depot new --issue 1 --agent none').error.code
    box.wire.cut()
    await becomes('offline')
    expect([use('SHARED'), use('OWN'), askForge()]).toEqual([sha(VALUES.SHARED), sha(VALUES.OWN), 'offline'])
    box.spinney('-C depot secret grant UNGRANTED csv --always')
    expect(use('UNGRANTED')).toBe('lender-away')
    box.spinney('-C depot secret revoke OWN csv')
    box.spinney('-C depot secret grant OWN csv --always')
    expect(use('OWN')).toBe('lender-away')

    await box.reboot()
    expect([use('SHARED'), askForge()]).toEqual(['lender-away', 'lender-away'])
    box.wire.mend()
    await on('list')
    expect([use('SHARED'), use('OWN'), askForge()]).toEqual([sha(VALUES.SHARED), sha(VALUES.OWN), 'offline'])

    await spinney.json('secret', 'delete', 'UNGRANTED')
    expect((await on('secret', 'list')).map(({ name }) => name)).toEqual(['OWN', 'SHARED'])
    await spinney.json('remote', 'remove', 'box')
    expect([use('SHARED'), askForge()]).toEqual(['lender-away', 'lender-away'])
    for (const value of [...Object.values(VALUES), TOKEN]) expect(filesHolding(box.home, value)).toEqual([])
  })

  test('the SSH agent is forwarded only by choice, and reaches terminals that are older than the login', async () => {
    const SSH_AUTH_SOCK = join(temporaryFolder(), 'agent')
    const agent = spawn('ssh-agent', ['-D', '-a', SSH_AUTH_SOCK], { stdio: 'ignore' })
    onTestFinished(() => void agent.kill())
    await expect.poll(() => existsSync(SSH_AUTH_SOCK)).toBe(true)
    const env = { ...process.env, SSH_AUTH_SOCK }
    const { box, spinney, call, create, startAgent } = await startRemoteProject(undefined, env)
    execFileSync('ssh-add', ['-q', join(box.root, 'user')], { env })
    box.files.write({ ssh_config: `${box.files.read('ssh_config')}ForwardAgent yes\n` })
    const worktree = await create('csv')
    const { terminalId } = await startAgent(
      worktree.id,
      'while read -r name; do ssh-add -l > draft 2>&1; mv draft $name; done',
    )
    async function keysWith(forwardAgent: boolean, file: string) {
      await spinney.call('machines.update', { name: 'box', forwardAgent })
      await call('terminals.write', { terminalId, data: `${file}\r` })
      await expect.poll(() => existsSync(join(worktree.path, file))).toBe(true)
      return new Checkout(worktree.path).read(file)
    }
    expect(await keysWith(false, 'first')).not.toContain('ED25519')
    expect(await keysWith(true, 'second')).toContain('ED25519')
    expect(await keysWith(false, 'third')).not.toContain('ED25519')
  })

  test('a browser here reaches its apps, also when a sibling’s port is taken here', async () => {
    const run = ['web', 'api'].map((name) => ({ name, steps: ['API=$SPINNEY_RUN_API_PORT node app.cjs'] }))
    const files = { 'app.cjs': APP, '.spinney/worktree.json': JSON.stringify({ run }) }
    const { box, spinney, call, create, becomes } = await startRemoteProject(files)
    const { id: worktreeId } = await create('csv')
    const [web, api] = await call('apps.start', { worktreeId })
    const squatter = createServer((_request, response) => response.end('{"local":true}'))
    await once(squatter.listen(api.port, '127.0.0.1'), 'listening')
    onTestFinished(() => void squatter.close())

    const { url, moved } = await spinney.call('machines.forward', { name: 'box', worktreeId, url: web.url })
    expect([new URL(url).port, moved]).toEqual([
      String(web.port),
      [{ there: api.port, here: expect.any(Number) }],
    ])
    const page = await (await fetch(url)).json()
    expect(page.api).toBe(`http://localhost:${moved[0].here}/orders`)
    const answer = await fetch(page.api, { method: 'POST', body: Buffer.alloc(3_000_000) })
    expect(answer.headers.get('access-control-allow-origin')).toBe(new URL(page.api).origin)
    expect(await answer.json()).toMatchObject({ isOwnHost: true, received: 3_000_000 })
    const big = Buffer.from(await (await fetch(new URL('/big', url))).arrayBuffer())
    expect(sha(big)).toBe(sha(Buffer.alloc(5_000_000, `localhost:${api.port}`)))

    box.wire.cut()
    await becomes('offline')
    await expect(fetch(url)).rejects.toThrow()
    box.wire.mend()
    await becomes('connected')
    expect((await fetch(url)).status).toBe(200)
  })

  test('a folder is browsed and cloned there, and the editor gets its own remote form', async () => {
    const { box, spinney, call, projectId } = await startRemoteProject({ 'a b#1.txt': '' })
    box.sh('mkdir work')
    const listed = await call('folders.list', { path: '~' })
    expect(listed.folders.map(({ name, isRepository }) => [name, isRepository])).toEqual([
      ['depot', true],
      ['work', false],
    ])
    const cloning = { url: `${box.home}/depot/`, parent: 'work' }
    expect((await call('projects.clone', cloning)).path).toBe(join(box.home, 'work/depot'))
    await expect(call('projects.clone', cloning)).rejects.toMatchObject({ code: 'file-exists' })
    await expect(call('projects.clone', { url: '--upload-pack=/x/y', parent: 'work' })).rejects.toMatchObject(
      { code: 'clone-failed' },
    )
    expect(box.sh('ls work')).toBe('depot')

    const editors = new Checkout(temporaryFolder())
    const [{ id: worktreeId }] = await call('worktrees.list', { projectId })
    async function opened(editor: string, path: string) {
      editors.write({ [editor]: '#!/bin/sh\necho "$@" > "$0.draft"; mv "$0.draft" "$0.args"\n' }, 0o755)
      await spinney.call('settings.update', { editor: join(editors.path, editor) })
      await call('files.openInEditor', { worktreeId, path })
      await expect.poll(() => editors.has(`${editor}.args`)).toBe(true)
      return editors.read(`${editor}.args`).trim()
    }
    expect(await opened('code', '')).toBe(`--folder-uri vscode-remote://ssh-remote+box${box.home}/depot`)
    expect(await opened('zed', 'a b#1.txt')).toBe(`ssh://box${box.home}/depot/a%20b%231.txt`)
    await expect(opened('subl', '')).rejects.toMatchObject({ code: 'editor-not-remote' })
  })
})
