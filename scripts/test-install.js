// Installs Spinney each way that a user can, outside the checkout, and runs the main job on each copy.
// Usage: test-install.js [packaged] [tarball] [git]
import { execFileSync } from 'node:child_process'
import { cpSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { runScript } from './run-script.js'

const ROOT = fileURLToPath(new URL('..', import.meta.url))

/** @param {string[]} argv @param {string} cwd @param {Record<string, string>} variables @returns {void} */
function run([program = '', ...args], cwd = ROOT, variables = {}) {
  execFileSync(program, args, { cwd, env: { ...process.env, ...variables }, stdio: 'inherit' })
}

/** @param {string} folder @param {string} source @returns {Record<string, string>} */
function installWithNpm(folder, source) {
  // The machine's own Node, and none of this checkout's tools.
  const PATH = (process.env.PATH ?? '')
    .split(':')
    .filter((place) => !place.includes('node_modules'))
    .join(':')
  run(
    [
      'npm',
      'install',
      '--global',
      '--install-links',
      '--prefix',
      folder,
      '--no-audit',
      '--no-fund',
      '--loglevel=error',
      source,
    ],
    folder,
    { PATH },
  )
  run([join(folder, 'bin/spinney'), '--version'], folder, { PATH })
  return { SPINNEY_TEST_ROOT: join(folder, 'lib/node_modules/spinney') }
}

/** Each installs into a folder, and returns the variables that point the tests there. @type {Record<string, (folder: string) => Record<string, string>>} */
const WAYS = {
  packaged(folder) {
    run([process.execPath, 'scripts/package.js', '--linux', 'dir'])
    const [unpacked = ''] = readdirSync(join(ROOT, 'dist')).filter((name) => /^linux.*-unpacked$/.test(name))
    cpSync(join(ROOT, 'dist', unpacked), folder, { recursive: true })
    return { SPINNEY_TEST_APP: join(folder, 'spinney-app'), SPINNEY_TEST_ROOT: join(folder, 'resources/app') }
  },
  tarball(folder) {
    run(['npm', 'pack', '--loglevel=error', '--pack-destination', folder])
    return installWithNpm(folder, join(folder, readdirSync(folder)[0] ?? ''))
  },
  git(folder) {
    // Of the files as they are now, committed or not.
    const repository = join(folder, 'spinney.git')
    const git = [
      'git',
      `--git-dir=${repository}`,
      `--work-tree=${ROOT}`,
      '-c',
      'user.name=Test',
      '-c',
      'user.email=test@example.invalid',
    ]
    run(['git', 'init', '-q', '--bare', '-b', 'main', repository])
    run([...git, 'add', '-A'])
    run([...git, 'commit', '-q', '--no-verify', '--no-gpg-sign', '-m', 'Spinney'])
    return installWithNpm(folder, `git+${pathToFileURL(repository)}`)
  },
}

runScript(() => {
  if (process.platform !== 'linux') throw new Error('This test is written for Linux.')
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(WAYS)) {
    const install = WAYS[name]
    if (!install) throw new Error(`Choose from: ${Object.keys(WAYS).join(', ')}.`)
    const folder = mkdtempSync(join(tmpdir(), 'spinney-install-'))
    try {
      console.error(`Testing the ${name} install`)
      run(
        [
          'npm',
          'run',
          '--silent',
          'test:e2e',
          '--',
          '--grep',
          'from a task to a merged branch|puts its command on the PATH|takes a picture of a page',
        ],
        ROOT,
        install(folder),
      )
    } finally {
      rmSync(folder, { recursive: true, force: true })
    }
  }
  return 0
})
