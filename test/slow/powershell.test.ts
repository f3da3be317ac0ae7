// PowerShell 7 stands in for Windows' 5.1. It has `&&` and `||`, so it also shows what the spelled-out form must do.

import { spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { powerShellCommand, withoutChains } from '../../src/main/checkouts/setup/powershell.ts'
import { temporaryFolder } from '../support/sandbox.ts'

function pwsh(args: string[], variables = {}) {
  const env = { ...process.env, ...variables, POWERSHELL_TELEMETRY_OPTOUT: '1', NO_COLOR: '1' }
  const { stdout, status } = spawnSync(process.env.VITEST_POWERSHELL!, args, {
    env,
    cwd: temporaryFolder(),
    encoding: 'utf8',
  })
  return {
    status,
    lines: stdout
      .trim()
      .split('\n')
      .filter((line) => !line.startsWith('$ ')),
  }
}

function run(...steps: string[]) {
  const { argv, variables } = powerShellCommand(
    '',
    steps.map((text) => ({ text, body: text, args: '' })),
    false,
  )
  expect(argv.join(' ').length).toBeLessThan(1000)
  return pwsh(argv.slice(1), variables)
}

test('chains do what they do in a PowerShell that has them', () => {
  const chains = [
    'true && echo a && echo b',
    'false && echo no; echo c',
    'false && echo no || echo d',
    'true || echo no && echo e',
    'echo f | % { $_ } &&\n  echo g # && echo no',
    'echo h# && echo i',
  ].join('\n')
  expect(withoutChains(chains).replace('# && echo no', '')).not.toMatch(/&&|\|\|/)
  const quoted = `\necho 'it''s && so' "\`" || x" && echo j`
  const { lines } = run(chains + quoted)
  expect(lines.slice(-3)).toEqual(["it's && so", '" || x', 'j'])
  expect(lines.slice(-12)).toEqual(pwsh(['-NoProfile', '-Command', chains + quoted]).lines)
})

test('a failed link stops the steps with its code, and a mended one does not', () => {
  expect(run('sh -c "exit 7" && echo no', 'echo no')).toEqual({ status: 7, lines: [] })
  expect(run('false || echo mended', 'echo next')).toEqual({ status: 0, lines: ['mended', 'next'] })
  expect(run('no-such-program', 'echo no')).toEqual({ status: 1, lines: [] })
})

test('steps of any length run in one shell, and are not passed on to their programs', () => {
  const long = `$a = '${'é😀'.repeat(20_000)}'`
  expect(run(long, '$a.Length', '(env | Select-String SPINNEY_STEPS).Count').lines).toEqual(['60000', '0'])
})
