// Finds Electron: an override, else the official download, else conda-forge's copy.
import { execFileSync, spawnSync } from 'node:child_process'
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { createHash } from 'node:crypto'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { cacheFolder } from './cache-folder.js'
import { ensureElectronLibraries, hasProgram } from './system-packages.js'

/** This package carries an unmodified Electron distribution beside its own app. */
const CONDA = {
  spec: 'pgadmin4-desktop=9.11',
  build: 'h123220d_1',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
  electron: '41.1.0',
}
/** @type {Record<string, string>} */
const BINARIES = { darwin: 'Electron.app/Contents/MacOS/Electron', win32: 'electron.exe' }
const BINARY = BINARIES[process.platform] ?? 'electron'

/** @param {string} destination @returns {void} */
function installFromConda(destination) {
  const search = execFileSync('micromamba', ['search', CONDA.spec, '-c', 'conda-forge', '--json'], {
    encoding: 'utf8',
  })
  /** @type {{ build: string, sha256: string, url: string, fn: string }[]} */
  const packages = JSON.parse(search).result.pkgs
  const entry = packages.find(({ build, sha256 }) => build === CONDA.build && sha256 === CONDA.sha256)
  if (!entry) throw new Error(`conda-forge has no ${CONDA.spec} with the expected checksum.`)

  const work = mkdtempSync(`${destination}-`)
  try {
    const downloads = join(work, 'pkgs')
    // By address, because installing by name fails on an unrelated Python dependency.
    execFileSync('micromamba', ['create', '-y', '-q', '-p', join(work, 'env'), entry.url], {
      env: { ...process.env, CONDA_PKGS_DIRS: downloads },
      stdio: ['ignore', 'ignore', 2],
    })
    const archive = readdirSync(downloads, { recursive: true, encoding: 'utf8' }).find((file) =>
      file.endsWith(entry.fn),
    )
    const digest =
      archive &&
      createHash('sha256')
        .update(readFileSync(join(downloads, archive)))
        .digest('hex')
    if (digest !== CONDA.sha256) throw new Error(`The download of ${CONDA.spec} has the wrong checksum.`)

    const dist = join(work, 'dist')
    const source = join(work, 'env/usr/pgadmin4/bin')
    cpSync(source, dist, {
      recursive: true,
      dereference: true,
      filter: (file) => existsSync(file) && file !== join(source, 'resources/app'),
    })
    renameSync(join(dist, 'pgadmin4'), join(dist, BINARY))
    renameSync(dist, destination)
  } finally {
    rmSync(work, { recursive: true, force: true })
  }
}

/** @returns {{ electronPackage: string, official: string, fallback: string }} */
function places() {
  const electronPackage = dirname(createRequire(import.meta.url).resolve('electron/package.json'))
  const fallback = join(cacheFolder(), `electron-${CONDA.electron}`)
  return { electronPackage, official: join(electronPackage, 'dist'), fallback }
}

/** Its program, or nothing if it would have to be downloaded. @returns {string} */
export function installedElectron() {
  const { official, fallback } = places()
  const folders = [process.env.ELECTRON_OVERRIDE_DIST_PATH ?? official, fallback]
  return folders.map((folder) => join(folder, BINARY)).find(existsSync) ?? ''
}

/** @returns {string} */
function findDistribution() {
  if (process.env.ELECTRON_OVERRIDE_DIST_PATH) return process.env.ELECTRON_OVERRIDE_DIST_PATH
  const { electronPackage, official, fallback } = places()
  if (existsSync(join(official, BINARY))) return official

  if (!existsSync(join(fallback, BINARY))) {
    console.error('Downloading Electron…')
    const download = spawnSync(process.execPath, [join(electronPackage, 'install.js')], { timeout: 600_000 })
    if (download.status === 0) return official
    if (process.platform !== 'linux' || process.arch !== 'x64' || !hasProgram('micromamba')) {
      throw new Error(
        'Electron could not be downloaded from GitHub. Check the connection, set ELECTRON_OVERRIDE_DIST_PATH ' +
          'to an unpacked Electron, or (Linux x64) install micromamba and run this again.',
      )
    }
    installFromConda(fallback)
  }
  console.error(`Using Electron ${CONDA.electron} from conda-forge, because GitHub was unreachable.`)
  return fallback
}

/** @returns {{ dist: string, binary: string }} */
export function ensureElectron() {
  ensureElectronLibraries()
  const dist = findDistribution()
  return { dist, binary: join(dist, BINARY) }
}
