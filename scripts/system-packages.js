import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'

/** What a plain Debian lacks to run Electron: each package with a library that shows it is there. */
const ELECTRON_LIBRARIES = {
  'libgtk-3-0': 'libgtk-3.so.0',
  libnss3: 'libnss3.so',
  libasound2: 'libasound.so.2',
  libgbm1: 'libgbm.so.1',
  'libsecret-1-0': 'libsecret-1.so.0',
}
const APT_TURN = '/var/lib/apt/spinney.lock'
const PATH = `${process.env.PATH}:/usr/sbin:/sbin`

/** @param {string} program @returns {boolean} */
export function hasProgram(program) {
  return PATH.split(':').some((folder) => existsSync(`${folder}/${program}`))
}

/** Installs as root on Debian; anywhere else, throws with the command to run. @param {string[]} packages @returns {void} */
export function ensurePackages(packages) {
  if (packages.length === 0) return
  if (!hasProgram('apt-get')) throw new Error(`Install your system's equivalent of: ${packages.join(' ')}`)
  if (process.getuid?.() !== 0) {
    throw new Error(`System packages are missing. Run: sudo apt-get install -y ${packages.join(' ')}`)
  }
  console.error(`Installing system packages: ${packages.join(' ')}`)
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }
  // Test files run side by side, and apt fails rather than wait for another apt.
  /** @param {string[]} args @returns {number | null} */
  const apt = (...args) =>
    spawnSync('flock', [APT_TURN, 'apt-get', '-qq', ...args], { env, stdio: ['ignore', 'ignore', 2] }).status
  apt('update')
  const status = apt('install', '-y', ...packages)
  if (status !== 0) throw new Error(`Could not install ${packages.join(' ')}; apt-get's output is above.`)
}

/** @returns {void} */
export function ensureElectronLibraries() {
  if (process.platform !== 'linux') return
  const known = spawnSync('ldconfig', ['-p'], { encoding: 'utf8', env: { PATH } }).stdout
  if (!known) return
  ensurePackages(
    Object.entries(ELECTRON_LIBRARIES).flatMap(([name, file]) => (known.includes(file) ? [] : [name])),
  )
}

/** @param {Record<string, string>} programs Each Debian package with a program it holds. @returns {void} */
export function ensurePrograms(programs) {
  if (process.platform !== 'linux') return
  ensurePackages(Object.entries(programs).flatMap(([name, program]) => (hasProgram(program) ? [] : [name])))
}

/** @returns {void} */
export function ensureKeychain() {
  ensurePrograms({
    'gnome-keyring': 'gnome-keyring-daemon',
    'dbus-daemon': 'dbus-daemon',
    'dbus-bin': 'dbus-send',
  })
}
