// What only macOS or Windows runs, as pure functions and against output in those systems' formats.

import { readFileSync, realpathSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { temporaryFolder } from '../../../../test/support/sandbox.ts'
import { batchShim, shimTarget } from './batch-files.ts'
import { findExecutable } from './executables.ts'
import { inParts } from './keychain-parts.ts'
import { beforeLogin, loginShell, utf8Locale, withLongPaths } from './login-shell.ts'
import { parsePs, parseWindowsProcesses } from './process-table.ts'
import { treeOf } from './process-tree.ts'
import { worktreeFolderAmong } from './worktree-folder.ts'

test.each([
  ['darwin', '/Users/a', null, '/Users/a/spinney-worktrees'],
  ['darwin', '/Users/a', '/Volumes/My Disk/data', '/Users/a/spinney-worktrees'],
  ['linux', '/home/a', '/srv/data', '/srv/data/worktrees'],
  ['win32', 'C:\\Users\\a', null, 'C:\\Users\\a\\spinney-worktrees'],
  ['win32', 'D:\\Users\\a b', null, expect.stringMatching(/^D:\\spinney-worktrees-\w{4}$/)],
])(
  'on %s, with the home %s and the data folder %s, worktrees get a path with no space',
  (platform, userHome, chosenHome, folder) => {
    expect(worktreeFolderAmong({ platform, userHome, chosenHome })).toEqual(folder)
  },
)

const TAG = 'SPINNEY_TERMINAL_ID=t1'
const CHROME = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'
const PS = `
90001 90000 Ss+  claude --model opus HOME=/Users/a ${TAG}
90002     1 S    /Applications/Docker.app/Contents/MacOS/com.docker.backend HOME=/Users/a ${TAG}
90003 90002 S    /usr/local/bin/docker-helper ${TAG}
90004     1 S    ${CHROME} HOME=/Users/a ${TAG}
90005     1 S    ${CHROME} --headless ${TAG}
90006     1 S    node server.js OPENER=/Applications/Safari.app/Contents/MacOS/Safari ${TAG}
90007     1 S    /Applications/Xcode.app/Contents/Developer/Library/Frameworks/Python3.framework/Resources/Python.app/Contents/MacOS/Python -m http.server ${TAG}
90008 90001 S    ${CHROME} ${TAG}
90009 90001 Z    <defunct>
90010     1 S    node other.js SPINNEY_TERMINAL_ID=t2
`

test('on macOS, Stop ends a terminal’s daemons, and leaves the apps that it opened', () => {
  const processes = parsePs(PS)
  expect(treeOf(processes, [90001], TAG).sort()).toEqual([90001, 90005, 90006, 90007, 90008])
  expect(treeOf(processes, [90001], TAG, { desktopApps: true })).toHaveLength(8)
  expect(processes.slice(0, 4).map(({ name }) => name)).toEqual([
    'claude',
    'com.docker.backend',
    'docker-helper',
    'Google',
  ])
})

test('on Windows, a process is no child of a later one that got its parent’s id', () => {
  const table = [
    '4 0 0 System',
    '90001 90000 63900000002000 powershell.exe',
    '90002 90001 63900000003000 node.exe',
    '90003 90001 63900000001000 Docker Desktop.exe',
    '90004 90003 63900000004000 wsl.exe',
  ].join('\r\n')
  const processes = parseWindowsProcesses(table)
  expect(treeOf(processes, [90001])).toEqual([90001, 90002])
  expect(processes[3]?.name).toBe('Docker Desktop.exe')
})

test('on macOS, no terminal goes through path_helper again, and bash still gets the user’s profile', () => {
  const HOME = temporaryFolder()
  writeFileSync(join(HOME, '.bash_profile'), 'alias mine="echo from the profile"\n')
  expect(loginShell({ HOME, SHELL: '/bin/zsh' }, 'darwin')).toEqual(['/bin/zsh'])
  const [bash, ...args] = loginShell({ HOME, SHELL: '/bin/bash' }, 'darwin')
  const options = { env: { HOME, PATH: '/first:/usr/bin' }, encoding: 'utf8', stdio: 'pipe' } as const
  expect(execFileSync(bash!, [...args, '-ic', 'mine; echo $PATH'], options)).toContain(
    'from the profile\n/first:/usr/bin',
  )
  expect(beforeLogin({ PATH: '/toolchain:/usr/bin' }, 'darwin').PATH).not.toContain('toolchain')
  expect(utf8Locale('darwin')).toBe('en_US.UTF-8')
})

test('on Windows, every Git gets long paths, beside the user’s own settings', () => {
  const own = { ...process.env, GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'a.b', GIT_CONFIG_VALUE_0: 'c' }
  const listed = execFileSync('git', ['config', '--list'], {
    env: withLongPaths(own, 'win32'),
    encoding: 'utf8',
  })
  expect(listed).toContain('a.b=c\ncore.longpaths=true')
})

test('npm’s shims give their programs, and any other batch file none', () => {
  const npm = dirname(realpathSync(findExecutable('npx', process.env as never)!))
  expect(shimTarget(readFileSync(join(npm, 'npx.cmd'), 'utf8'))).toBe('node_modules\\npm\\bin\\npx-cli.js')
  expect(shimTarget('endLocal & "%_prog%"  "%dp0%\\node_modules\\a\\cli.js" %*')).toBe(
    'node_modules\\a\\cli.js',
  )
  expect(shimTarget('@python tool.py %*')).toBeNull()
})

test('spinney.cmd holds only ASCII, wherever the app is installed', () => {
  expect(batchShim('spinney', ['C:\\Users\\José\\Spinney\\Spinney.exe', 'C:\\100%\\cli.js'])).toEqual({
    text: expect.stringContaining('@"%~dp0.spinney-0\\Spinney.exe" "C:\\100%%\\cli.js" %*'),
    junctions: { '.spinney-0': 'C:\\Users\\José\\Spinney' },
  })
})

test('a secret of any length fits Windows’ keychain, and an interrupted change keeps the old one', async () => {
  const entries = new Map<string, string>()
  let writesLeft = Infinity
  const keychain = inParts({
    get: async (name) => entries.get(name) ?? null,
    delete: async (name) => void entries.delete(name),
    async set(name, value) {
      if (Buffer.byteLength(value) > 2560 || writesLeft-- <= 0) throw new Error('Refused')
      entries.set(name, value)
    },
  })
  for (const value of ['é'.repeat(1281), '😀'.repeat(9000), 'spinney-parts:a:1', 'x'.repeat(2560)]) {
    await keychain.set('key', value)
    expect(await keychain.get('key')).toBe(value)
  }
  expect([...entries.keys()]).toEqual(['key'])
  writesLeft = 1
  await expect(keychain.set('key', 'y'.repeat(9000))).rejects.toThrow()
  expect(await keychain.get('key')).toBe('x'.repeat(2560))
})
