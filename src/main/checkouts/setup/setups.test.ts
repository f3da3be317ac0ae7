import { Ajv2020 } from 'ajv/dist/2020.js'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { createRepository } from '../../../../test/support/repository.ts'
import { SetupDraft } from '../../../shared/methods/setup.ts'
import { Store } from '../../platform/store/store.ts'
import { Events } from '../../platform/system/events.ts'
import { digestOf } from './approval.ts'
import { NATIVE_FILE, NativeFile } from './native-format.ts'
import { migrations } from '../../platform/store/migrations.ts'
import { Setups } from './setups.ts'

function start(files: Record<string, string>) {
  const checkout = createRepository(files)
  const setups = new Setups({
    store: new Store(':memory:', migrations(), ({ fault }) => expect.fail(fault)),
    events: new Events(),
  })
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

test('saving for the team replaces only what was shown', async () => {
  const { checkout, setups, project, draft } = start({ [NATIVE_FILE]: '{"setup": ["team"]}' })
  const mine = await draft({ setup: ['mine'] })
  const { file, before, after } = await setups.replacement(project, mine)
  expect([file, JSON.parse(before), JSON.parse(after)]).toEqual([
    NATIVE_FILE,
    { setup: ['team'] },
    { setup: ['mine'] },
  ])
  checkout.write({ [NATIVE_FILE]: '{"setup": ["newer"]}' })
  await expect(setups.save(project, mine, 'repository', before)).rejects.toMatchObject({
    code: 'setup-changed',
  })
  expect(checkout.read(NATIVE_FILE)).toContain('newer')
})

test('an approval that version 1 stored still holds, and the newer keys need one', async () => {
  const file = { setup: ['a'], run: [{ name: 'web', steps: ['b'] }], cleanup: ['c'], env: { A: '1' } }
  const { checkout, setups, project } = start({ [NATIVE_FILE]: JSON.stringify(file) })
  const released = '85dc54592f78f44dd2fc5e9b06a8530ad76d4cf5c9a6bede7e58a383eb5f09f3'
  expect(digestOf(await setups.load(project))).toBe(released)
  for (const more of [
    { migrate: ['d'] },
    { dotenv: { '.env': { A: '1' } } },
    { databases: [{ path: 'a.db' }] },
    { compose: 'c.yaml' },
  ]) {
    checkout.write({ [NATIVE_FILE]: JSON.stringify({ ...file, ...more }) })
    expect(digestOf(await setups.load(project))).not.toBe(released)
  }
})

test('the shipped JSON Schema is current (`npx vitest run -u setups` writes it)', async () => {
  const schema = z.toJSONSchema(NativeFile, { io: 'input' })
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(
    '../../../../schema/worktree.schema.json',
  )
  const accepts = new Ajv2020({ strict: false }).compile(schema)
  expect(accepts({ include: ['a', { path: 'b', link: true }], run: [{ name: 'web', steps: ['c'] }] })).toBe(
    true,
  )
  expect(accepts({ setup: [1] })).toBe(false)
})
