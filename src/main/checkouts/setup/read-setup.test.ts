import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { Checkout } from '../../../../test/support/repository.ts'
import { temporaryFolder } from '../../../../test/support/sandbox.ts'
import { completeSetup, findSetup } from './read-setup.ts'

async function read(files: Record<string, string | Buffer>, root = temporaryFolder()) {
  new Checkout(root).write(files)
  return completeSetup(root, await findSetup(root))
}

const copy = (path: string) => ({ path, link: false })
const app = (name: string, ...steps: string[]) => ({ name, steps, stop: [], page: null, port: null })

const SAMPLES: [string, string, object][] = [
  [
    '.spinney/worktree.json',
    `{ // équipe
      "include": ["./node_modules/", { "path": ".env", "link": true }, ""],
      "setup": [" npm install ", ""],
      "run": [{ "name": "web", "steps": ["npm run dev"], "page": "/orders" }],
      "env": { "WORKERS": 2 }, "disposable": ["tmp"],
    }`,
    {
      include: [copy('node_modules'), { path: '.env', link: true }],
      setup: ['npm install'],
      run: [{ ...app('web', 'npm run dev'), page: '/orders' }],
      env: { WORKERS: '2' },
      disposable: ['tmp'],
    },
  ],
  [
    '.offsite/worktree.json',
    '{"include": [{"path": ".env"}], "setup": [], "run": [{"name": "api", "steps": ["go run ."]}]}',
    { include: [copy('.env')], run: [app('api', 'go run .')] },
  ],
  [
    '.conductor/settings.toml',
    `# 設定\nfile_include_globs = """\n.env*\n!.env.prod\n"""\n[scripts]\nsetup = """\npnpm i\npnpm build\n"""\narchive = ""
run_mode = "nonconcurrent"\n[scripts.run.web]\ncommand = "pnpm dev"\n[environment_variables]\nA = "1"\n[environment_variables.local]\nB = "2"\n`,
    {
      patterns: ['.env*', '!.env.prod'],
      setup: ['pnpm i\npnpm build'],
      cleanup: [],
      run: [app('web', 'pnpm dev')],
      oneAtATime: true,
      env: { A: '1', B: '2' },
      dialect: 'conductor',
    },
  ],
  ['.conductor/settings.toml', '[scripts]\nrun = "pnpm dev"\n', { run: [app('app', 'pnpm dev')] }],
  [
    'conductor.json',
    '{"scripts": {"setup": "make", "run": "", "archive": "make clean"}, "runScriptMode": "concurrent"}',
    { setup: ['make'], run: [], cleanup: ['make clean'], oneAtATime: false },
  ],
  [
    '.cursor/worktrees.json',
    '{"setup-worktree": ["a"], "setup-worktree-unix": ["cd b", "c"], "setup-worktree-windows": "d.ps1"}',
    { setup: ['cd b', 'c'], dialect: 'cursor' },
  ],
  [
    '.superset/config.json',
    '{"setup": ["bun i"], "run": ["bun dev"], "teardown": [], "cwd": "apps/web"}',
    { setup: ['bun i'], run: [app('app', 'bun dev')], cwd: 'apps/web' },
  ],
  [
    '.emdash.json',
    '{"preservePatterns": ["**/.env"], "shellSetup": "nvm use", "scripts": {"prepare": "a", "setup": "b", "teardown": "c"}}',
    { include: [copy('**/.env')], prelude: 'nvm use', setup: ['a', 'b'], cleanup: ['c'] },
  ],
  [
    '.trellis/worktree.yaml',
    'copy:\n  - .env # 环境\npost_create:\n  # - npm i\nverify:\n  - npm test\n  - true\n',
    { include: [copy('.env')], setup: [], checks: ['npm test', 'true'], separateShells: true },
  ],
  [
    '.conductor/settings.toml',
    `[scripts.run.api]\ncommand = "go run"\nargs = ["it's"]\noptions = { cwd = "api" }\ndefault = true
[scripts.run.tests]\ncommand = "go test"\n[scripts.run.far]\ncommand = "a"\navailable_in = "cloud"\n`,
    {
      run: [app('api', 'cd ./api', `go run 'it'\\''s'`), { ...app('tests', 'go test'), onRequest: true }],
      cleanupScratch: false,
    },
  ],
  [
    '.config/wt.toml',
    `pre-merge = "npm test"\npost-remove = "docker rm {{ branch | sanitize_db }}"\n[[pre-start]]\ncopy = "wt step copy-ignored"
[[pre-start]]\ninstall = "npm i"\n[post-start]\nbuild = "make"\nserver = "npm run dev -- --port {{ branch | hash_port }}"\n`,
    {
      patterns: ['*'],
      setup: ['npm i', 'make'],
      run: [app('server', 'npm run dev -- --port "${SPINNEY_PORT_FIRST}"')],
      checks: ['npm test'],
      cleanup: ['(docker rm "${SPINNEY_WORKTREE_ID}"\n) || true'],
    },
  ],
  ['.worktreeinclude', '# secrets\n.env  \n\n  !.env.prod\n', { worktreeInclude: ['.env', '!.env.prod'] }],
]

describe.each(SAMPLES)('%s', (file, text, expected) => {
  test('is read in place', async () => {
    expect(await read({ [file]: text })).toMatchObject({ ...expected, source: file, warnings: [] })
  })

  test('reads the same as Windows saves it', async () => {
    const saved = `\ufeff${text.replaceAll('\n', '\r\n')}`
    const clean = await read({ [file]: text })
    expect(await read({ [file]: saved })).toEqual(clean)
    expect(await read({ [file]: Buffer.from(saved, 'utf16le') })).toEqual(clean)
  })
})

test('the native file wins, and .worktreeinclude adds to it', async () => {
  const setup = await read(Object.fromEntries(SAMPLES))
  expect(setup).toMatchObject({ source: '.spinney/worktree.json', worktreeInclude: ['.env', '!.env.prod'] })
})

test('worktree_dir is relative to the main checkout', async () => {
  const root = temporaryFolder()
  const setup = await read({ '.trellis/worktree.yaml': 'worktree_dir: ../trees' }, root)
  expect(setup.worktreeDir).toBe(join(root, '../trees'))
})

test('a script that a key names is read with the setup', async () => {
  const cursor = await read({
    '.cursor/worktrees.json': '{"setup-worktree": "up.sh"}',
    '.cursor/up.sh': 'a\r\n',
  })
  expect(cursor).toMatchObject({ setup: ['.cursor/up.sh'], scripts: { '.cursor/up.sh': 'a\n' } })
  const superset = await read({
    '.superset/config.json': '{"run": []}',
    '.superset/setup.sh': 'b',
    '.superset/run.sh': 'c',
  })
  expect(superset).toMatchObject({ run: [], scripts: { '.superset/setup.sh': 'b' } })
})

test('keys that are not acted on are named', async () => {
  const { warnings, run } = await read({
    '.conductor/settings.toml':
      '"$schema" = "x"\nspotlight = true\n[scripts.run.web]\ncommand = "a"\nicon = "b"',
  })
  expect(run).toEqual([app('web', 'a')])
  expect(warnings.sort()).toEqual([
    '.conductor/settings.toml: Spinney does not act on "scripts.run.web.icon".',
    '.conductor/settings.toml: Spinney does not act on "spotlight".',
  ])
  expect((await read({ 'conductor.json': '' })).warnings).toEqual([
    'conductor.json: Spinney found nothing to act on in it.',
  ])
})

test('a Worktrunk command that needs Worktrunk is named, and not run', async () => {
  const { setup, warnings } = await read({
    '.config/wt.toml': '[pre-start]\na = "echo {{ vars.port }}"\nb = "wt list"\nc = "make"',
  })
  expect([setup, warnings]).toEqual([
    ['make'],
    [expect.stringContaining('vars.port'), expect.stringContaining('wt list')],
  ])
})

test.each([
  [
    '.spinney/worktree.json',
    '{"databases": [\n{"file": ".env"}]}',
    'line 2: "databases[0]" must have either',
  ],
  ['.spinney/worktree.json', '{"dotenv": {"../.env": {"A": "1"}}}', 'leaves the repository'],
  ['.conductor/settings.local.toml', '\n[scripts]\nsetup = 3', 'line 3'],
  ['.spinney/worktree.json', '{\n"setup": ["a"\n"b"]}', 'line 3: this is not JSON (comma expected)'],
  ['.spinney/worktree.json', '{\n"setup": [\n1]}', 'line 3: "setup[0]" must be text'],
  ['.spinney/worktree.json', '{"setup": [],\n"setup": []}', 'line 2: "setup" is given twice'],
  ['.spinney/worktree.json', '[]', 'line 1: the file must be a set of keys'],
  ['.spinney/worktree.json', '{\n"include": ["a/../../b"]}', 'line 2: "include[0]" leaves the repository'],
  ['.spinney/worktree.json', '{"include": [{"path": "/etc"}]}', 'leaves the repository'],
  ['.spinney/worktree.json', '{"include": [".git/hooks"]}', 'must not be inside .git'],
  ['.spinney/worktree.json', '{"setup": ["a\\u001b[2K"]}', 'control characters'],
  ['.spinney/worktree.json', '{"env": {"A B": ""}}', 'is not a variable name'],
  ['.spinney/worktree.json', '{"run": [{"name": "a-b"},\n{"name": "a_b"}]}', 'line 2: "run[1]" would share'],
  ['.spinney/worktree.json', ' '.repeat(2 ** 20 + 1), 'larger than the limit'],
  ['.spinney/worktree.json', '['.repeat(100_000), 'worktree.json'],
  ['.conductor/settings.toml', '[scripts]\nsetup = "a', 'line 2'],
  ['.conductor/settings.toml', '\n[scripts]\nsetup = 3', 'line 3: "scripts.setup" must be text or a list'],
  ['.cursor/worktrees.json', '{"setup-worktree": "gone.sh"}', 'names .cursor/gone.sh, which is not there'],
  ['.cursor/worktrees.json', '{"setup-worktree": "../../up.sh"}', 'leaves the repository'],
  ['.trellis/worktree.yaml', 'copy:\n  - a\n b: [', 'line 3'],
  ['.worktreeinclude', '.env\n../secrets', 'line 2: this pattern leaves the repository'],
])('broken file %# names its place and cause', async (file, text, cause) => {
  const error = await read({ [file]: text }).catch((error) => error)
  expect(error.code).toBe('setup-invalid')
  expect(error.message).toContain(file)
  expect(error.message).toContain(cause)
})
