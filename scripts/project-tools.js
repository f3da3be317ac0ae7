// The package managers, scaffolds and Python packages that the project tests and their benchmark run.
import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { cacheFolder } from './cache-folder.js'

const NPM_PACKAGES = {
  pnpm: '12.30.1',
  yarn: '1.22.22',
  bun: '1.5.0',
  'create-better-t-stack': '3.44.1',
  'create-vite': '9.4.1',
  'express-generator': '4.16.1',
}
const CONDA_PACKAGES = [
  ...['python=3.12', 'pip', 'hatchling', 'editables', 'uv=0.12', 'poetry=2', 'pytest', 'python-dotenv'],
  ...['django=6', 'dj-database-url', 'psycopg2', 'whitenoise'],
  ...['flask=3', 'flask-migrate', 'pymysql', 'fastapi', 'uvicorn', 'alembic'],
  ...['mise', 'docker-compose'],
]

/** @param {string} name @param {unknown} contents @param {(folder: string) => void} install @returns {string} */
function cached(name, contents, install) {
  const folder = join(
    cacheFolder(),
    `${name}-${createHash('sha256').update(JSON.stringify(contents)).digest('hex').slice(0, 8)}`,
  )
  if (existsSync(join(folder, 'complete'))) return folder
  console.error(`Installing the ${name} (once)…`)
  rmSync(folder, { recursive: true, force: true })
  install(folder)
  writeFileSync(join(folder, 'complete'), '')
  return folder
}

/** @returns {string} The folder of their programs. */
export function nodeTools() {
  const folder = cached('node-tools', NPM_PACKAGES, (place) => {
    mkdirSync(place, { recursive: true })
    const manifest = { dependencies: NPM_PACKAGES, allowScripts: { pnpm: true, bun: true, yarn: false } }
    writeFileSync(join(place, 'package.json'), JSON.stringify(manifest))
    execFileSync('npm', ['install', '--no-audit', '--no-fund', '--loglevel=error'], {
      cwd: place,
      stdio: ['ignore', 2, 2],
    })
  })
  return join(folder, 'node_modules', '.bin')
}

/** @returns {string} A conda environment, with its packages repacked into `wheels`. */
export function pythonTools() {
  return cached('python-tools', CONDA_PACKAGES, (place) => {
    execFileSync('micromamba', ['create', '-y', '-q', '-p', place, '-c', 'conda-forge', ...CONDA_PACKAGES], {
      stdio: ['ignore', 2, 2],
    })
    execFileSync(
      join(place, 'bin/python'),
      [join(import.meta.dirname, 'repack-wheels.py'), join(place, 'wheels')],
      { stdio: 'inherit' },
    )
  })
}

/** @returns {string} A Git that has reftable, which came with 2.45: the machine's own, or else conda-forge's. */
export function reftableGit() {
  const [, major, minor] = /(\d+)\.(\d+)/.exec(execFileSync('git', ['--version'], { encoding: 'utf8' })) ?? []
  if (Number(major) > 2 || Number(minor) >= 45)
    return execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim()
  return join(fromConda('newer-git', ['git>=2.45']), 'git')
}

/** The folder with `sshd`, `ssh` and `git-lfs`. A system's own package would also start a server. @returns {string} */
export function sshAndLfs() {
  return fromConda('ssh-and-lfs', ['openssh', 'git-lfs'])
}

/** For the steps that Windows runs. @returns {string} */
export function powerShell() {
  return join(fromConda('powershell', ['powershell=7.5']), 'pwsh')
}

/** @param {string} name @param {string[]} packages @returns {string} the folder of their programs */
function fromConda(name, packages) {
  const folder = cached(name, packages, (place) => {
    execFileSync('micromamba', ['create', '-y', '-q', '-p', place, '-c', 'conda-forge', ...packages], {
      stdio: ['ignore', 2, 2],
    })
  })
  return join(folder, 'bin')
}

/** What the installers need to reach their registry from a throwaway home, and their shared caches. @returns {Record<string, string>} */
export function installerSettings() {
  /** @param {string} key @returns {string} */
  const npmSetting = (key) => execFileSync('npm', ['config', 'get', key], { encoding: 'utf8' }).trim()
  const passed = Object.entries(process.env).filter(([name]) =>
    /^(NODE_EXTRA_CA_CERTS|SSL_CERT_FILE|(HTTPS?|NO)_PROXY)$/i.test(name),
  )
  const caches = join(cacheFolder(), 'installers')
  return {
    .../** @type {Record<string, string>} */ (Object.fromEntries(passed)),
    NPM_CONFIG_REGISTRY: npmSetting('registry'),
    NPM_CONFIG_CACHE: npmSetting('cache'),
    NPM_CONFIG_UPDATE_NOTIFIER: 'false',
    YARN_REGISTRY: npmSetting('registry'),
    YARN_CACHE_FOLDER: join(caches, 'yarn'),
    PNPM_CONFIG_STORE_DIR: join(caches, 'pnpm-store'),
    PNPM_CONFIG_CACHE_DIR: join(caches, 'pnpm'),
    PNPM_CONFIG_UPDATE_NOTIFIER: 'false',
    BUN_INSTALL_CACHE_DIR: join(caches, 'bun'),
    DO_NOT_TRACK: '1',
    BTS_TELEMETRY_DISABLED: '1',
    TURBO_TELEMETRY_DISABLED: '1',
    VARLOCK_TELEMETRY_DISABLED: '1',
  }
}
