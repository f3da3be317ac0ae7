import { Ajv2020 } from 'ajv/dist/2020.js'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { createRepository } from '../../../test/support/repository.ts'
import { SetupDraft } from '../../shared/methods/setup.ts'
import { Git } from '../git/runner.ts'
import { Store } from '../store/store.ts'
import { Events } from '../system/events.ts'
import { digestOf } from './approval.ts'
import { NATIVE_FILE, NativeFile } from './native-format.ts'
import { proposeSetup } from './propose.ts'
import { Setups, setupTables } from './setups.ts'

function start(files: Record<string, string>) {
  const checkout = createRepository(files)
  const setups = new Setups({ store: new Store(':memory:', [setupTables]), events: new Events() })
  const project = { id: 'p', name: 'shop', path: checkout.path, commonDir: '', missing: false }
  const draft = async (changes = {}) => ({ ...SetupDraft.parse(await setups.load(project)), ...changes })
  return { checkout, setups, project, draft }
}

test('commands need approval, and again when they or their script change', async () => {
  const { checkout, setups, project } = start({ [NATIVE_FILE]: '{"include": [".env"]}', 'up.sh': 'true' })
  await setups.loadTrusted(project)
  checkout.write({ [NATIVE_FILE]: '{"setup": ["sh up.sh"]}' })
  await expect(setups.loadTrusted(project)).rejects.toMatchObject({ code: 'setup-not-trusted' })
  const digest = digestOf(await setups.load(project))
  await setups.trust(project, digest)
  checkout.write({ [NATIVE_FILE]: '{"setup": ["sh up.sh"], /* why */ "include": ["a"]}' })
  await setups.loadTrusted(project)
  checkout.write({ 'up.sh': 'false' })
  await expect(setups.loadTrusted(project)).rejects.toMatchObject({ code: 'setup-not-trusted' })
  await expect(setups.trust(project, digest)).rejects.toMatchObject({ code: 'setup-changed' })
})

test('a copy on this machine wins until it is forgotten', async () => {
  const { checkout, setups, project, draft } = start({ [NATIVE_FILE]: '{"setup": ["a"]}' })
  await setups.save(project, await draft({ setup: ['b'] }), 'local')
  expect(await setups.loadTrusted(project)).toMatchObject({ source: 'local', setup: ['b'] })
  expect(checkout.git('status', '--porcelain')).toBe('')
  setups.forgetLocal(project)
  expect((await setups.load(project)).setup).toEqual(['a'])
})

test('saving keeps the file’s comments and foreign keys', async () => {
  const text = '{\n  // why\n  "setup": [\n    "a", // first\n    "b"\n  ],\n  "later": 1\n}\n'
  const { checkout, setups, project, draft } = start({ [NATIVE_FILE]: text })
  await setups.save(project, await draft({ setup: ['a', 'c'] }), 'repository')
  expect(checkout.read(NATIVE_FILE)).toBe(text.replace('"b"', '"c"'))
})

test('what is saved is what is read, whatever the file held', async () => {
  const { checkout, setups, project, draft } = start({ [NATIVE_FILE]: '{}' })
  const steps = fc.array(fc.constantFrom('a', 'b "c"', '修\n正'), { maxLength: 3 })
  const lists = fc.record({ setup: steps, checks: steps })
  const empty = await draft()
  await fc.assert(
    fc.asyncProperty(lists, lists, fc.constantFrom(0, 2), async (before, after, indent) => {
      checkout.write({ [NATIVE_FILE]: JSON.stringify(before, null, indent) })
      const saved = await setups.save(project, { ...empty, ...after }, 'repository')
      expect([saved.setup, saved.checks]).toEqual([after.setup, after.checks])
    }),
    {
      seed: 1,
      numRuns: 30,
      examples: [[{ setup: ['a', 'a'], checks: ['a', 'a'] }, { setup: ['a'], checks: ['a'] }, 0]],
    },
  )
})

test('saving over another tool’s setup keeps its patterns and variables', async () => {
  const toml = 'file_include_globs = ".env*"\n[scripts]\nsetup = "a"\nrun_mode = "nonconcurrent"'
  const { setups, project, draft } = start({ '.conductor/settings.toml': toml })
  const saved = await setups.save(project, await draft(), 'repository')
  expect(saved).toMatchObject({
    source: NATIVE_FILE,
    patterns: ['.env*'],
    dialect: 'conductor',
    oneAtATime: true,
  })
})

test('saving does not approve text that the editor never showed', async () => {
  const { setups, project, draft } = start({
    '.emdash.json': '{"shellSetup": "a", "scripts": {"setup": "b"}}',
  })
  expect(setups.isTrusted(project, await setups.save(project, await draft(), 'local'))).toBe(false)
})

test('a bad draft, or a broken file, is left as it was', async () => {
  const { checkout, setups, project, draft } = start({ [NATIVE_FILE]: '{}' })
  const [good, bad] = [await draft(), await draft({ include: [{ path: '../x', link: false }] })]
  await expect(setups.save(project, bad, 'repository')).rejects.toThrow('leaves the repository')
  checkout.write({ [NATIVE_FILE]: '{"half' })
  await expect(setups.save(project, good, 'repository')).rejects.toThrow('line 1')
  expect(checkout.read(NATIVE_FILE)).toBe('{"half')
})

test('a proposal comes from lockfiles, scripts and ignored files', async () => {
  const checkout = createRepository({
    '.gitignore': 'node_modules/\n.env\n.venv\ndist\n.claude/\n',
    '.env.example': '',
    'package.json': '{"scripts": {"dev": "vite", "test": "vitest run"}}',
    'package-lock.json': '{}',
    'api/uv.lock': '',
    'test/fixtures/yarn.lock': '',
  }).write({
    'node_modules/a/.env': '',
    'api/.env': '',
    'api/.venv/pyvenv.cfg': '',
    'dist/a': '',
    '.claude/settings.local.json': '',
  })
  const draft = await proposeSetup(new Git(async () => process.env as never), checkout.path)
  expect(draft.include.map(({ path }) => path)).toEqual([
    '.claude/settings.local.json',
    'api/.env',
    'node_modules',
  ])
  expect(draft).toMatchObject({
    setup: ['if [ "$SPINNEY_LOCKFILES_CHANGED" = 1 ]; then npm install; fi', '(cd api && uv sync)'],
    run: [{ name: 'web', steps: ['npm run dev -- --port $SPINNEY_PORT'] }],
    checks: ['npm run test'],
  })
})

test.each([
  ['pnpm-lock.yaml', 'node_modules', 'pnpm install', true],
  ['yarn.lock', '.yarn/cache', 'yarn install', true],
  ['bun.lock', 'node_modules', 'bun install', true],
  ['Cargo.lock', 'target', 'cargo fetch', true],
  ['go.mod', 'vendor', 'go mod download', true],
  ['Gemfile.lock', 'vendor/bundle', 'bundle install', true],
  ['poetry.lock', '.venv', 'poetry install', false],
])('the proposal for %s', async (lockfile, folder, install, isCopied) => {
  const checkout = createRepository({ '.gitignore': folder, [lockfile]: '' }).write({ [`${folder}/a`]: '' })
  expect(await proposeSetup(new Git(async () => process.env as never), checkout.path)).toMatchObject({
    include: isCopied ? [{ path: folder }] : [],
    setup: [isCopied ? `if [ "$SPINNEY_LOCKFILES_CHANGED" = 1 ]; then ${install}; fi` : install],
  })
})

test('the shipped JSON Schema is current (`npx vitest run -u setups` writes it)', async () => {
  const schema = z.toJSONSchema(NativeFile, { io: 'input' })
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(
    '../../../schema/worktree.schema.json',
  )
  const accepts = new Ajv2020({ strict: false }).compile(schema)
  expect(accepts({ include: ['a', { path: 'b', link: true }], run: [{ name: 'web', steps: ['c'] }] })).toBe(
    true,
  )
  expect(accepts({ setup: [1] })).toBe(false)
})
