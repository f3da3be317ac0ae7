import { spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { Checkout } from '../../../../test/support/repository.ts'
import { temporaryFolder } from '../../../../test/support/sandbox.ts'
import { plainText } from '../../../shared/text.ts'
import { commandFor } from './commands.ts'
import { EMPTY_SETUP, type Setup } from './setup.ts'
import { setupVariables } from './variables.ts'

function run(steps: string[], setup: Partial<Setup> = {}, files = {}) {
  const checkout = new Checkout(temporaryFolder()).write({ 'sub/marker': 'in sub\n', ...files }, 0o755)
  const { argv, cwd } = commandFor(
    { ...EMPTY_SETUP, ...setup },
    'setup',
    steps,
    checkout.path,
    process.env as never,
  )
  const { stdout, stderr, status } = spawnSync(argv[0]!, argv.slice(1), { cwd, encoding: 'utf8' })
  const lines = plainText(stdout + stderr)
    .trim()
    .split('\n')
  return { status, lines, printed: lines.filter((line) => !line.startsWith('$ ')) }
}

test('steps share one shell, are shown, and stop at a failure with its code', () => {
  const { status, lines } = run([
    'cd sub # a comment',
    `A="it's 修正"`,
    'cat marker; echo $A$#',
    '(exit 7)',
    'echo no',
  ])
  expect(status).toBe(7)
  expect(lines.slice(-4)).toEqual(['$ cat marker; echo $A$#', 'in sub', "it's 修正0", '$ (exit 7)'])
})

test('a step may be a script of several lines, and a broken one cannot swallow the next', () => {
  expect(run(['if true; then\n cat <<END\nhello\nEND\nfi']).lines.at(-1)).toBe('hello')
  expect(run(['true &&', 'echo no'])).toMatchObject({ status: 2, lines: expect.not.arrayContaining(['no']) })
})

test('the prelude, the start folder and separate shells apply', () => {
  const setup = { prelude: 'A=1', cwd: 'sub', separateShells: true }
  expect(run(['cd ..; A=2', 'cat marker; echo $A'], setup).printed).toEqual(['in sub', '1'])
})

test('the approved text of a script runs, whatever the worktree holds there', () => {
  const scripts = {
    './sub/up.sh': '#!/usr/bin/env bash\ncd "$(dirname "${BASH_SOURCE[0]}")"; cat marker; echo "$0 $1"',
  }
  const { printed } = run(['./sub/up.sh "a b"'], { scripts }, { 'sub/up.sh': 'echo changed' })
  expect(printed).toEqual(['in sub', './sub/up.sh a b'])
})

test('a script in another language runs only if it is the approved one', () => {
  const text = '#!/usr/bin/env node\nconsole.log("approved")\n'
  const scripts = { 'bin/setup': text }
  expect(run(['bin/setup'], { scripts }, scripts).printed).toEqual(['approved'])
  expect(run(['bin/setup'], { scripts }, { 'bin/setup': `${text}console.log("more")` })).toMatchObject({
    status: 1,
    printed: ['bin/setup differs from the approved one in the main checkout.'],
  })
})

test('variables are the other tool’s and the expanded env', () => {
  const env = { URL: 'db/${SPINNEY_WORKTREE_ID}:${CONDUCTOR_PORT}', PATH: 'bin:${PATH}', KEPT: '$a${NOPE}' }
  const own = { SPINNEY_WORKTREE_ID: 'x_1', SPINNEY_PORT_FIRST: '10100', SPINNEY_WORKTREE_PATH: '/trees/fix' }
  expect(setupVariables({ ...EMPTY_SETUP, dialect: 'conductor', env }, own, { PATH: '/bin' })).toMatchObject({
    CONDUCTOR_WORKSPACE_NAME: 'fix',
    URL: 'db/x_1:10100',
    PATH: 'bin:/bin',
    KEPT: '$a${NOPE}',
  })
})
