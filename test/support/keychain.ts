import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { ensureKeychain } from '../../scripts/system-packages.js'
import { temporaryFolder } from './sandbox.ts'

/** A real, unlocked gnome-keyring on a session bus of its own. Give `env` to whatever should use it. */
export async function startKeychain() {
  if (process.platform !== 'linux') return { env: {}, stop() {} }
  ensureKeychain()
  const folder = temporaryFolder()
  const env = { DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(folder, 'bus')}` }
  const own = { ...env, PATH: process.env.PATH, HOME: folder, XDG_RUNTIME_DIR: folder }
  // With no service folders, nothing else on the machine can be started through this bus.
  const policy =
    '<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>'
  writeFileSync(
    join(folder, 'bus.conf'),
    `<busconfig><type>session</type><listen>${env.DBUS_SESSION_BUS_ADDRESS}</listen>${policy}</busconfig>`,
  )
  const bus = spawn(
    'dbus-daemon',
    [`--config-file=${join(folder, 'bus.conf')}`, '--nofork', '--print-address'],
    { env: own, stdio: ['ignore', 'pipe', 'ignore'] },
  )
  await once(bus.stdout, 'data')
  const keyring = spawn('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets'], {
    env: own,
    stdio: ['pipe', 'ignore', 'ignore'],
  })
  keyring.stdin.end('password')

  const ask = [
    '--session',
    '--print-reply',
    '--dest=org.freedesktop.secrets',
    '/org/freedesktop/secrets',
    'org.freedesktop.Secret.Service.ReadAlias',
    'string:default',
  ]
  while (!spawnSync('dbus-send', ask, { env: own, encoding: 'utf8' }).stdout.includes('/collection/login')) {
    if (keyring.exitCode !== null) throw new Error('gnome-keyring did not start')
    await delay(50)
  }
  return {
    env,
    stop() {
      keyring.kill()
      bus.kill()
    },
  }
}
