import { execFileSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { readdirSync, readlinkSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { CAN_MOUNT, withMount } from '../../../../bench/loop-mount.ts'
import { Checkout } from '../../../../test/support/repository.ts'
import { temporaryFolder } from '../../../../test/support/sandbox.ts'
import { DEFAULT_SETTINGS } from '../../../shared/methods/settings.ts'
import { createGit } from '../../../../test/support/git.ts'
import { EMPTY_SETUP, type Setup } from '../setup/setup.ts'
import { KeyFiles } from '../dotenv/key-files.ts'
import { Store } from '../../platform/store/store.ts'
import { Background } from '../../platform/system/background.ts'
import { Events } from '../../platform/system/events.ts'
import { migrations } from '../../platform/store/migrations.ts'
import { SmartCopy } from './smart-copy.ts'

const sh = (cwd: string, script: string) => execFileSync('bash', ['-ec', script], { cwd, encoding: 'latin1' })
/** Every entry's kind, mode, link text and content, and its time. */
const contents = (checkout: string) =>
  sh(
    join(checkout, 'node_modules'),
    `find . ! -type p -printf '%p %y %m %l @%T@\\n' | sort; find . -type f -exec cksum {} + | sort`,
  ).split(/@([\d.]+)$/m)
/** Node sets a time only to about a microsecond. */
const like = (entries: string[]) =>
  entries.map((part, index) =>
    index % 2 ? { asymmetricMatch: (time: string) => Math.abs(+time - +part) < 2e-6 } : part,
  )

function start(files: Record<string, string | Buffer>, setup: Partial<Setup> = {}, root = temporaryFolder()) {
  const main = new Checkout(join(root, "it's 店")).write({ '.gitignore': 'node_modules/\n.env*\n.local/\n' })
  main.git('init', '-q')
  main.commit({ 'package-lock.json': '1' })
  main.write(files)
  const project = {
    id: 'p',
    name: 'shop',
    path: main.path,
    commonDir: join(main.path, '.git'),
    missing: false,
  }
  const settings = { ...DEFAULT_SETTINGS }
  const log = (_what: string, error: unknown) => expect.soft(error).toBeUndefined()
  const store = new Store(':memory:', migrations(), ({ fault }) => expect.fail(fault))
  const deps = {
    store,
    keyFiles: new KeyFiles({ store }),
    git: createGit(),
    events: new Events(),
    background: new Background(log),
    settings: () => settings,
    projects: { list: () => [project] },
    log,
  }
  const smartCopy = new SmartCopy(deps)
  const trees = join(root, 'trees')
  let made = 0
  const stage = (
    worktreePath = join(trees, 'unused'),
    signal = new AbortController().signal,
    onProgress = () => {},
  ) =>
    smartCopy.stage({
      project,
      setup: { ...EMPTY_SETUP, include: [{ path: 'node_modules', link: false }], ...setup },
      worktreePath,
      signal,
      onProgress,
    })
  async function create(changes = {}) {
    const worktree = new Checkout(join(trees, `tree-${made++}`))
    const staged = await stage(worktree.path)
    main.git('worktree', 'add', '-q', worktree.path)
    worktree.write(changes)
    return { worktree, ...(await staged.place()) }
  }
  async function warm() {
    smartCopy.prepareSpare(project)
    await expect.poll(() => deps.background.labels()).toEqual([])
    return smartCopy.listSpares()
  }
  const leftovers = () => readdirSync(trees).filter((name) => name.startsWith('.'))
  return { main, deps, smartCopy, settings, trees, stage, create, warm, leftovers }
}

const MANY = Object.fromEntries(
  Array.from({ length: 1500 }, (_, index) => [`node_modules/flat/${index}.js`, `${index}`]),
)

test('the copy equals the source, and is independent of it', async () => {
  const { main, create, leftovers } = start({
    ...MANY,
    'node_modules/a/big': randomBytes(600_000),
    'node_modules/a/run': 'x',
  })
  sh(
    join(main.path, 'node_modules'),
    `chmod 777 a/run; ln -s a/run bin; ln -s gone broken; mkdir empty; mkfifo pipe; echo > $'caf\\xe9'; touch -d 1985-10-26 a/run a; chmod 555 empty`,
  )
  const before = contents(main.path)
  const { worktree, detail, warnings } = await create()
  expect(contents(worktree.path)).toEqual(like(before))
  expect([detail, warnings, leftovers()]).toEqual([expect.stringContaining('1,505 files'), [], []])
  worktree.write({ 'node_modules/a/big': 'changed' })
  expect(contents(main.path)).toEqual(before)
})

test('patterns bring in only ignored files, from outside dependencies and other worktrees', async () => {
  const files = [
    '.env',
    '.env.prod',
    'api/.env',
    'notes.txt',
    'node_modules/a/.env',
    '.local/deep/key.pem',
    '.local/py/pyvenv.cfg',
  ]
  const { main, create } = start(Object.fromEntries(files.map((file) => [file, ''])), {
    include: [{ path: '.local/py', link: false }],
    worktreeInclude: ['.env*', '!.env.prod', '*.txt', '*.pem'],
  })
  main.git('worktree', 'add', '-q', '.local/nested')
  main.write({ '.local/nested/.env': '' })
  const { placed, warnings } = await create()
  expect(placed).toEqual(['.env', '.local/deep/key.pem', 'api/.env'])
  expect(warnings).toEqual([expect.stringContaining('Python environment')])
})

test('a link is made where asked, unless it would escape the ignore rule', async () => {
  const include = ['.env', 'node_modules', 'out/.env'].map((path) => ({ path, link: true }))
  const { main, create } = start({ '.env': 'A=1', 'node_modules/a': '' }, { include })
  sh(main.path, 'mkdir ../outside; touch ../outside/.env; ln -s ../outside out')
  const { worktree, warnings } = await create()
  expect(readlinkSync(join(worktree.path, '.env'))).toBe(join(main.path, '.env'))
  expect([worktree.has('node_modules/a'), worktree.git('status', '--porcelain')]).toEqual([true, ''])
  expect(warnings).toEqual([
    expect.stringContaining('out of the repository'),
    expect.stringContaining('copied, not linked'),
  ])
})

test('the worktree’s own files, ignore rules and lockfiles count', async () => {
  const { create } = start({ '.env': 'main', 'node_modules/a': '' }, { patterns: ['.env'] })
  expect((await create()).lockfilesChanged).toBe(false)
  expect((await create({ 'package-lock.json': '2' })).lockfilesChanged).toBe(true)
  const { worktree, placed, lockfilesChanged } = await create({ '.gitignore': '.env', '.env': 'own' })
  expect([placed, worktree.read('.env'), lockfilesChanged]).toEqual([[], 'own', true])
})

test.each(['node_modules/.package-lock.json', 'node_modules'])(
  'dependencies count as changed while %s is older than the main checkout’s lockfile',
  async (receipt) => {
    const { main, create } = start({ [receipt.endsWith('.json') ? receipt : `${receipt}/a`]: '' })
    sh(main.path, `touch -t 202001010000 ${receipt}`)
    expect((await create()).lockfilesChanged).toBe(true)
    sh(main.path, `touch ${receipt}`)
    expect((await create()).lockfilesChanged).toBe(false)
  },
)

test('a cancel, or a crash, leaves nothing behind', async () => {
  const { deps, stage, leftovers } = start(MANY)
  const controller = new AbortController()
  await expect(stage(undefined, controller.signal, () => controller.abort())).rejects.toThrow('aborted')
  expect(leftovers()).toEqual([])
  await stage()
  new SmartCopy(deps).recover()
  await expect.poll(leftovers).toEqual([])
})

test('a spare is mended after every kind of change, and dropped when switched off', async () => {
  const names = ['same', 'mode', 'gone/a', 'linked/a', 'kind', 'one/x/a', 'two/x/a', 'kept/a', 'lost/a']
  const { main, create, warm, trees, leftovers, settings, smartCopy } = start(
    Object.fromEntries(names.map((name) => [`node_modules/${name}`, name])),
  )
  await create()
  expect(await warm()).toMatchObject([{ state: 'ready', files: 9 }])
  const spare = join(trees, leftovers()[0]!, 'files/node_modules')
  const { ino, birthtimeMs } = statSync(join(spare, 'kept/a'))
  sh(
    join(main.path, 'node_modules'),
    `cp -p same ../time; printf SAME > same; touch -r ../time same; chmod 700 mode; rm -r gone kind; mkdir -p kind/new; touch kind/new/a
     mv linked moved; ln -s "../../../$(basename "$(dirname "$PWD")")/node_modules/moved" linked; echo more >> moved/a; mv one t; mv two one; mv t two`,
  )
  const before = contents(main.path)
  const { worktree, detail } = await create()
  expect(detail).toContain('from the warm spare · 9 files')
  expect([contents(worktree.path), contents(main.path)]).toEqual([like(before), before])
  expect(statSync(join(worktree.path, 'node_modules/kept/a'))).toMatchObject({ ino, birthtimeMs })
  await warm()
  sh(join(trees, leftovers()[0]!, 'files/node_modules'), 'rm lost/a; touch lost/extra')
  expect(contents((await create()).worktree.path)).toEqual(like(before))
  await warm()
  settings.warmSpare = false
  smartCopy.dropUnwantedSpares()
  await expect.poll(leftovers).toEqual([])
})

describe.skipIf(!CAN_MOUNT)('on real mounts (needs root on Linux)', () => {
  test.each(['btrfs', 'xfs'] as const)('%s shares blocks', (kind) =>
    withMount(kind, temporaryFolder(), 2 ** 29, async (root) => {
      const { main, create } = start({ 'node_modules/big': randomBytes(2 ** 20) }, {}, root)
      const { worktree, detail } = await create()
      expect(detail).toContain('Reflinks')
      expect(sh(worktree.path, 'filefrag -sv node_modules/big')).toContain('shared')
      expect(contents(worktree.path)).toEqual(like(contents(main.path)))
    }),
  )

  test('a disk short of room gets no spare, and a full one keeps nothing half made', () =>
    withMount('ext4', temporaryFolder(), 2 ** 25, async (root) => {
      const { create, warm, leftovers } = start({ 'node_modules/big': randomBytes(10_000_000) }, {}, root)
      expect((await create()).detail).toContain('Plain copy')
      expect(await warm()).toMatchObject([{ state: 'skipped' }])
      await expect(create()).rejects.toMatchObject({ code: 'ENOSPC' })
      expect(leftovers()).toEqual([])
    }))
})
