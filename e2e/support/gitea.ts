import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { copyFileSync, existsSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { cacheFolder } from '../../scripts/cache-folder.js'
import { hasProgram } from '../../scripts/system-packages.js'
import { freePort } from '../../test/support/databases.ts'
import { temporaryFolder } from '../../test/support/sandbox.ts'

const VERSION = '1.25'

/** The one on the PATH, else conda-forge's, which is a single program. */
function installGitea() {
  if (hasProgram('gitea')) return 'gitea'
  const program = join(cacheFolder(), `gitea-${VERSION}`)
  if (existsSync(program)) return program
  if (!hasProgram('micromamba')) throw new Error('These tests need gitea or micromamba on the PATH.')
  const work = mkdtempSync(`${program}-`)
  try {
    const prefix = join(work, 'env')
    execFileSync('micromamba', ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', `gitea=${VERSION}`])
    copyFileSync(join(prefix, 'bin/gitea'), join(work, 'gitea'))
    renameSync(join(work, 'gitea'), program)
  } finally {
    rmSync(work, { recursive: true, force: true })
  }
  return program
}

/** A real Gitea on loopback, with the users `owner` and `guest`. */
export async function startGitea(env: Record<string, string>) {
  const [program, folder, port] = [installGitea(), temporaryFolder(), await freePort()]
  const url = `http://127.0.0.1:${port}`
  const settings = `I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]\nHTTP_ADDR = 127.0.0.1\nHTTP_PORT = ${port}\nROOT_URL = ${url}/\nOFFLINE_MODE = true\nDISABLE_SSH = true
[database]\nDB_TYPE = sqlite3\nPATH = ${join(folder, 'gitea.db')}\nSQLITE_JOURNAL_MODE = WAL
[security]\nINSTALL_LOCK = true\nPASSWORD_HASH_ALGO = pbkdf2_v1
[cron.update_checker]\nENABLED = false
[log]\nLEVEL = Error\n`
  writeFileSync(join(folder, 'app.ini'), settings)
  const place = ['--work-path', folder, '--config', join(folder, 'app.ini')]
  const options = { env: { ...env, HOME: folder, USER: 'root' }, encoding: 'utf8' as const }
  execFileSync(program, [...place, 'migrate'], options)
  const [token, guestToken] = ['owner', 'guest'].map((name) => {
    const account = ['--username', name, '--email', `${name}@example.invalid`, '--random-password']
    const flags = ['--access-token', '--must-change-password=false']
    const output = execFileSync(program, [...place, 'admin', 'user', 'create', ...account, ...flags], options)
    return /[0-9a-f]{40}/.exec(output)![0]
  })
  const server = spawn(program, [...place, 'web'], { ...options, stdio: 'ignore' })
  while (!(await fetch(`${url}/api/v1/version`).catch(() => null))?.ok) {
    if (server.exitCode !== null) throw new Error('Gitea did not start')
    await delay(100)
  }

  async function api(method: string, path: string, body?: object, as = token) {
    const headers = { authorization: `token ${as}`, 'content-type': 'application/json' }
    const response = await fetch(`${url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) })
    const text = await response.text()
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`)
    return text && JSON.parse(text)
  }

  async function stop() {
    server.kill('SIGKILL')
    await once(server, 'exit')
  }
  const remoteOf = (name: string) => `${url.replace('//', `//owner:${token}@`)}/owner/${name}.git`
  return { url, token, guestToken, api, remoteOf, stop }
}
