import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { anonymous } from '../src/cli/self-test/anonymous.ts'
import { listProcesses, Profile } from '../src/main/platform/system/index.ts'
import { startKeychain } from './support/keychain.ts'
import { Checkout, createRepository } from './support/repository.ts'
import { temporaryFolder } from './support/sandbox.ts'
import { CLI, Spinney } from './support/spinney.ts'

function start(env = {}, home?: string) {
  const spinney = new Spinney({ ...process.env, ...env }, home)
  const main = createRepository({ 'a.txt': 'a\n' })
  spinney.cwd = main.path
  onTestFinished(() => spinney.stop())
  return { spinney, main }
}

test('the self-test does the main job, names nothing private, and leaves nothing behind', async () => {
  const keychain = await startKeychain()
  onTestFinished(keychain.stop)
  const TMPDIR = temporaryFolder()
  const HOME = temporaryFolder()
  const { spinney } = start({ ...keychain.env, TMPDIR, HOME })
  const { code, stdout } = await spinney.run(['doctor', '--self-test'])
  expect(stdout.match(/^. \w+/gm), stdout).toEqual(
    [
      'System',
      'Start',
      'Copy',
      'Setup',
      'Terminal',
      'Ports',
      'Keychain',
      'Landing',
      'Restore',
      'Tidying',
    ].map((name) => `✓ ${name}`),
  )
  expect(code).toBe(0)
  expect(stdout).not.toContain('/')
  expect(readdirSync(HOME)).not.toContain('.bash_history')
  expect([...readdirSync(TMPDIR), ...readdirSync(spinney.home)]).toEqual([])
})

test('the self-test fails for a shell that cannot start, without its path, and tries the rest', async () => {
  const { spinney } = start({ SHELL: '/private/place/zsh' })
  const { code, stdout } = await spinney.run(['--json', 'doctor', '--self-test'])
  expect(code).toBe(1)
  expect(JSON.parse(stdout).filter(({ state }) => state !== 'ok')).toMatchObject([
    { name: 'Terminal', state: 'failed' },
    { name: 'Keychain', state: 'warning' },
  ])
  expect(stdout).not.toContain('private')
  expect(anonymous(`${hostname()}: no 'C:\\Users\\a b\\c' for a@b.example\nmore`, [hostname()])).toMatch(
    /^[<name>.-]+: no '<path>' for <address>$/,
  )
})

test('the self-test tidies up however often it is interrupted', async () => {
  const TMPDIR = temporaryFolder()
  const child = spawn(process.execPath, [CLI, 'doctor', '--self-test'], {
    env: start({ TMPDIR }).spinney.env,
  })
  const closed = once(child, 'close')
  await once(child.stdout, 'data')
  child.kill('SIGINT')
  await once(child.stderr, 'data')
  child.kill('SIGINT')
  expect(await closed).toEqual([130, null])
  expect(readdirSync(TMPDIR)).toEqual([])
})

test('the self-test fails at its start without a temporary folder, and does not name it', async () => {
  const { spinney } = start()
  const { code, stdout } = await spinney.run(['doctor', '--self-test'], { env: { TMPDIR: '/private/gone' } })
  expect([code, stdout.match(/^. \w+/gm)]).toEqual([1, ['✓ System', '✗ Start']])
  expect(stdout).not.toContain('private')
})

test('a new worktree says that it was prepared without the profile', async () => {
  const HOME = temporaryFolder()
  writeFileSync(join(HOME, '.bash_profile'), 'exit')
  const { stderr } = await start({ HOME }).spinney.run(['new', 'csv', '--agent', 'none'])
  expect(stderr).toContain('did not run to its end')
})

test('new worktrees get a path with no space, and earlier ones stay where they are', async () => {
  const [HOME, data] = [temporaryFolder(), join(temporaryFolder(), 'Application Support')]
  mkdirSync(data)
  const { spinney } = start({ HOME }, data)
  const first = await spinney.json('new', 'first', '--agent', 'none')
  expect(first.path).toContain(join(HOME, 'spinney-worktrees'))
  await spinney.call('settings.update', { worktreeFolder: '~/trees' })
  expect((await spinney.json('new', 'second', '--agent', 'none')).path).toContain(join(HOME, 'trees'))
  const { id } = await spinney.json('remove', 'first')
  expect((await spinney.json('restore', id)).path).toBe(first.path)
})

test.each([[''], ['.DS_Store\n']])('Finder’s files are no work, with %j ignored', async (ignored) => {
  const { spinney, main } = start()
  main.write({ '.gitignore': ignored })
  main.git('add', '.')
  main.git('commit', '-m', 'Ignore')
  const { path } = await spinney.json('new', 'csv', '--agent', 'none')
  new Checkout(path).write({ '.DS_Store': 'x', 'src/.DS_Store': 'x', 'src/b.txt': 'b' })
  expect(await spinney.json('land', 'csv', '--commit', '-m', 'B')).toMatchObject([{ result: 'landed' }])
  expect(main.git('ls-files').trim().split('\n')).toEqual(['.gitignore', 'a.txt', 'src/b.txt'])
  expect(await spinney.json('remove', 'csv')).toMatchObject({ branchDeleted: true })
})

test('a slow profile is named, and taken up once it ends', async () => {
  const HOME = temporaryFolder()
  writeFileSync(join(HOME, '.bash_profile'), 'until [ -e ~/go ]; do sleep 0.05; done; PATH=/late:$PATH')
  vi.stubEnv('HOME', HOME).stubEnv('SHELL', '/bin/bash')
  onTestFinished(() => void vi.unstubAllEnvs())
  const profile = new Profile(HOME, 10)
  expect((await profile.environment).PATH).not.toContain('/late')
  expect(profile.trouble).toContain('still running')
  writeFileSync(join(HOME, 'go'), '')
  await expect.poll(() => profile.trouble).toBeNull()
  expect((await profile.environment).PATH).toContain('/late')
})

test('a profile that is given up leaves no process behind', async () => {
  const HOME = new Checkout(temporaryFolder()).write({
    '.bash_profile': `sh -c 'echo $$ > ~/pid; exec sleep 600'`,
  })
  vi.stubEnv('HOME', HOME.path).stubEnv('SHELL', '/bin/bash')
  onTestFinished(() => void vi.unstubAllEnvs())
  const profile = new Profile(HOME.path, 10)
  await expect.poll(() => HOME.has('pid') && HOME.read('pid')).toMatch(/\d+\n/)
  profile.stop()
  await expect
    .poll(async () => (await listProcesses()).map(({ pid }) => pid))
    .not.toContain(Number(HOME.read('pid')))
})

test('checks wait for a slow profile', async () => {
  const HOME = new Checkout(temporaryFolder()).write({
    '.bash_profile': 'until [ -e ~/go ]; do sleep 0.05; done; export LATE=yes',
  })
  const { spinney, main } = start({ HOME: HOME.path })
  main.commit({ '.spinney/worktree.json': JSON.stringify({ checks: ['test -n "$LATE"'] }) })
  const onStderr = (text: string) => text.includes('profile') && HOME.write({ go: '' })
  expect(await spinney.run(['check', 'main', '--trust'], { onStderr })).toMatchObject({ code: 0 })
})

test('closing an agent ends its daemons, and not a browser that it opened', async () => {
  const { spinney } = start()
  const folder = temporaryFolder()
  const names = ['firefox', 'daemon']
  for (const name of names) copyFileSync('/bin/sleep', join(folder, name))
  const script = `cd ${folder}; ${names.map((name) => `(setsid ./${name} 600 & echo $! > ${name}.pid);`).join(' ')} touch ready; exec cat`
  await spinney.json('agent', 'add', 'opener', '--', 'sh', '-c', script)
  await spinney.json('new', 'csv', '--agent', 'opener')
  await expect.poll(() => existsSync(join(folder, 'ready'))).toBe(true)
  const pids = names.map((name) => Number(readFileSync(join(folder, `${name}.pid`), 'utf8')))
  onTestFinished(() => void process.kill(pids[0]!))
  const alive = async () =>
    (await listProcesses()).filter(({ pid }) => pids.includes(pid)).map(({ name }) => name)
  await expect.poll(alive).toEqual(names)
  await spinney.json('remove', 'csv')
  expect(await alive()).toEqual(['firefox'])
})
