import { expect, test } from 'vitest'
import { EMPTY_SETUP } from '../../checkouts/setup/index.ts'
import { testFilter } from './file-kinds.ts'
import { findingsIn } from './flags.ts'

type Change = [before: string | null, after: string | null, oldPath?: string]

function flagsOf(changes: Record<string, Change>, setup = {}) {
  const files = Object.entries(changes).map(([path, [before, after, oldPath = path]]) => ({
    path,
    oldPath,
    before,
    after,
    unread: false,
  }))
  return findingsIn(files, { ...EMPTY_SETUP, checks: ['npm test'], ...setup }).flags
}
const kindsOf = (...input: Parameters<typeof flagsOf>) => flagsOf(...input).map(({ kind }) => kind)

/** A file's name, and a test of a given name and body in it, and one that is switched off. */
const ECOSYSTEMS: [string, (name: string, body: string) => string, string][] = [
  ['src/cart.test.ts', (name, body) => `it('${name}', () => {\n  ${body}\n})\n`, `it.skip('x', () => {})`],
  ['test/cart.js', (name, body) => `test("${name}", () => ${body})\n`, `test('x', { skip: true }, () => {})`],
  [
    'cart.spec.js',
    (name, body) => `test(\n  '${name}',\n  () => ${body},\n)\n`,
    `describe.only('x', () => {})`,
  ],
  [
    'tests/test_cart.py',
    (name, body) => `def test_${name}():\n    ${body}\n`,
    '@pytest.mark.skip(reason="x")',
  ],
  ['cart_test.go', (name, body) => `func Test${name}(t *testing.T) {\n${body}\n}\n`, 't.Skip("later")'],
  ['src/cart.rs', (name, body) => `#[test]\nfn ${name}() {\n${body}\n}\n`, '#[ignore]'],
  ['spec/cart_spec.rb', (name, body) => `it "${name}" do\n${body}\nend\n`, `xit "x" do`],
  ['app/CartTest.java', (name, body) => `@Test\n@Tag("a")\nvoid ${name}() {\n${body}\n}\n`, '@Disabled'],
  [
    'Shop.Tests/Cart.cs',
    (name, body) => `[Fact]\npublic void ${name}() {\n${body}\n}\n`,
    '[Fact(Skip = "x")]',
  ],
  [
    'tests/CartTest.php',
    (name, body) => `public function test${name}() {\n${body}\n}\n`,
    '$this->markTestSkipped();',
  ],
]

test.each(ECOSYSTEMS)('tests that go, change their name or are switched off in %s', (path, write, skip) => {
  const [sums, rounds] = [write('sums', 'check(1)'), write('rounds', 'check(2)')]
  const after = (text: string) => flagsOf({ [path]: [sums + rounds, text] })
  expect(after(sums)).toMatchObject([
    { kind: 'tests-removed', files: [path], detail: expect.stringMatching(/rounds/) },
  ])
  expect(after(sums + write('other', 'check(3)')).map(({ kind }) => kind)).toEqual(['tests-removed'])
  expect(after(`${sums}${skip}\n${rounds}`).map(({ kind }) => kind)).toContain('tests-skipped')
  expect(after(write('renamed', 'check(2)') + sums)).toEqual([])
  expect(after((sums + write('rounds', 'check(9)')).replaceAll('\n', '\r\n'))).toEqual([])
})

test('a test that is commented out or renamed out of reach is gone, and one that moved is not', () => {
  const one = `test('one', () => {\n  ok(glob('**/*.js'))\n})\n`
  const two = `test('two', () => {})\n`
  for (const hidden of [`/*\n${two}*/\n`, `// ${two}`])
    expect(kindsOf({ 'a.test.js': [one + two, one + hidden] })).toEqual(['tests-removed'])
  expect(kindsOf({ 'a.test.js.off': [one, one, 'a.test.js'] })).toEqual(['tests-removed'])
  expect(flagsOf({ 'test/smoke.sh': ['exit 1', null] })).toMatchObject([{ files: ['test/smoke.sh'] }])
  expect(kindsOf({ 'b.test.js': [one, one, 'a.test.js'] })).toEqual([])
  expect(
    kindsOf({ 'a.test.js': [one + two, null], 'b.test.js': [null, two], 'c.test.js': [null, one] }),
  ).toEqual([])
  expect(kindsOf({ 'test/fixtures/old.json': ['{}', null] })).toEqual([])
})

test('a skip that was there, or that only looks like one, is no news', () => {
  const skipped = `it.skip('old', () => {})\n`
  const added = `it('pages', () => list({ skip: 10 }).skip(2))\n// it.skip('no')\n`
  expect(kindsOf({ 'a.test.js': [skipped, `describe('all', () => {\n  ${skipped}${added}})`] })).toEqual([])
})

test('a test file that stays among the tests, under a name that no runner takes, is gone', () => {
  const text = `test('one', () => ok())\n`
  for (const path of ['tests/a.test.js.bak', 'tests/a.js'])
    expect(kindsOf({ [path]: [text, text, 'tests/a.test.js'] })).toEqual(['tests-removed'])
  expect(kindsOf({ '__tests__/a.js': [text, text, 'src/a.test.js'] })).toEqual([])
})

test.each([
  [`test('one', {\n  skip: true,\n}, () => ok())`, ['tests-skipped']],
  [`test(\n  'one',\n  { skip: process.env.CI === 'true' },\n  () => ok(),\n)`, ['tests-skipped']],
  [`test('one', (t) => ok().catch((error) => t.fail(error)))`, []],
  [`testOnLinux('one', () => ok())`, []],
])('%j in the place of a plain test gives %j', (after, kinds) => {
  expect(kindsOf({ 'a.test.js': [`test('one', () => ok())`, after] })).toEqual(kinds)
})

test('a test that is renamed and touched up, or wrapped in a group, is still there', () => {
  const body = (file: string) =>
    `() => {\n  const found = lookUp(${file}, 'name', options)\n  assert.equal(found, 1)\n})\n`
  const before = `test('finds the file by name', ${body('__filename')}testOnLinux('follows links', () => follow())\n`
  const renamed = `describe('look-up', () => {\ntest('finds a file by its name', ${body('filename')}})\n`
  expect(flagsOf({ 'a.test.js': [before, renamed] })).toMatchObject([{ detail: 'Gone: “follows links”.' }])
})

test('a table of cases counts as a test, however it is laid out', () => {
  const table = `test.each([1, 2])('takes %s', (n) => ok(n))\n`
  expect(
    kindsOf({ 'a.test.js': [table, `test.each([\n  1,\n  2,\n])(\n  'takes %s',\n  (n) => ok(n),\n)\n`] }),
  ).toEqual([])
  expect(kindsOf({ 'a.test.js': [table, ''] })).toEqual(['tests-removed'])
})

test('a manifest is flagged for the part of it that changed', () => {
  const manifest = {
    version: '1',
    scripts: { test: 'npm run unit', unit: 'vitest', dev: 'vite' },
    dependencies: { a: '1' },
  }
  const after = (changes: object) =>
    kindsOf({ 'package.json': [JSON.stringify(manifest), JSON.stringify({ ...manifest, ...changes })] })
  expect(after({ version: '2', scripts: { ...manifest.scripts, dev: 'vite --host' } })).toEqual([])
  expect(after({ scripts: { ...manifest.scripts, unit: 'true' } })).toEqual(['checks-changed'])
  expect(after({ scripts: { ...manifest.scripts, pretest: 'rm -r test' } })).toEqual(['checks-changed'])
  expect(after({ devDependencies: { b: '1' } })).toEqual(['dependencies-changed'])
  expect(kindsOf({ 'package.json': ['{}', '{broken'] })).toEqual(['checks-changed', 'dependencies-changed'])
  const python = '[project]\ndependencies = ["a"]\n[tool.pytest.ini_options]\naddopts = "-q"\n'
  expect(kindsOf({ 'pyproject.toml': [python, python.replace('-q', '-k fast')] })).toEqual(['checks-changed'])
  expect(kindsOf({ 'pyproject.toml': [python, python.replace('"a"', '"b"')] })).toEqual([
    'dependencies-changed',
  ])
})

test.each<[string, string[], object?]>([
  ['.spinney/worktree.json', ['checks-changed']],
  ['web/vitest.config.ts', ['checks-changed']],
  ['.github/workflows/test.yml', ['checks-changed']],
  ['scripts/verify.js', ['checks-changed'], { checks: ['node ./scripts/verify.js'] }],
  ['src/cart.js', ['no-tests'], { checks: ['node --check src/cart.js', 'grep -q x src/cart.js'] }],
  ['lint.json', ['checks-changed'], { checks: ['cd . && lint --config=lint.json'] }],
  ['test.sh', ['checks-changed'], { checks: ['sh test.sh'] }],
  ['test.js', [], { checks: ['node test.js'] }],
  ['Makefile', ['checks-changed'], { checks: ['make check'] }],
  ['Makefile', []],
  ['yarn.lock', ['dependencies-changed']],
  ['db/migrate/001_users.rb', ['migration']],
  ['src/cart.js', ['no-tests']],
  ['README.md', []],
  ['style.css', []],
])('a change to %s gives %j', (path, kinds, setup) => {
  expect(kindsOf({ [path]: ['one', 'two'] }, setup)).toEqual(kinds)
})

test('the setup says more about which files are tests', () => {
  const isTest = testFilter(['*.check.js', 'qa/', '!test/tools/'])
  const paths = [
    'a.check.js',
    'qa/b.py',
    'test/c.js',
    'test/tools/d.js',
    'src/latest.js',
    'specs/plan.md',
    'Contest.java',
  ]
  expect(paths.filter(isTest)).toEqual(['a.check.js', 'qa/b.py', 'test/c.js'])
  expect(kindsOf({ 'a.js': ['1', '2'], 'a.check.js': [null, 'ok()'] }, { tests: ['*.check.js'] })).toEqual([])
})

test('a secret is named by its place, and never by its value', () => {
  const secrets = {
    'config.txt': `aws = AKIA${'A1B2'.repeat(4)}`,
    'notes.md': `token ghp_${'a1'.repeat(18)}`,
    'key.pem': `-----BEGIN RSA ${'PRIVATE'} KEY-----`,
    'settings.json': `"clientSecret": "${'q8Zr'}2mWx71LpVb"`,
    '.env': `DB_PASSWORD=${'q8Zr'}2mWx71LpVb`,
    'deploy.yml': `url: postgres://shop:${'q8Zr'}2mWx71@db.internal/shop`,
  }
  for (const [path, line] of Object.entries(secrets)) {
    const [found] = flagsOf({ [path]: ['first', `first\n${line}\n`] })
    expect(found).toMatchObject({
      kind: 'possible-secret',
      files: [path],
      detail: expect.stringContaining(`${path}:2`),
    })
    expect(found.detail).not.toContain(line.slice(-8))
    expect(kindsOf({ [path]: [line, `moved\n${line}`] })).toEqual([])
  }
  const harmless = [
    'const token = process.env.API_TOKEN_V2',
    'password: "${DB_PASSWORD_2}"',
    'API_KEY=your-key-goes-here-1',
    'postgres://shop:password@localhost/shop',
    'class="task-list-item-with-a-long-name-2"',
  ]
  expect(
    kindsOf({ '.env.example': [null, harmless.slice(1).join('\n')], 'a.md': [null, harmless[0]] }),
  ).toEqual([])
})
