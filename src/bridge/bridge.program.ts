// What ssh runs on another machine. It sees to a host of the newest build there, and joins its own input and
// output to that host's socket. The host outlives it.
import { once } from 'node:events'
import { mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { connect } from 'node:net'
import { homedir, machine, type } from 'node:os'
import { dirname, join } from 'node:path'
import { toFailure } from '../shared/errors.ts'
import { FAR_SILENCE_LIMIT_MS, LINE_MARK, type Arrival } from '../shared/remote.ts'
import { credentialOf } from '../sockets/credentials.ts'
import { dataFolder, socketPath } from '../sockets/data-folder.ts'
import { openLink, type Link } from '../sockets/link.ts'
import { remoteIdentity } from '../sockets/remote-identity.ts'
import { startAndConnect } from '../sockets/start-host.ts'
import { buildsIn, dropUnlessUsed, hostProgramOf } from './builds.ts'

const OWN_BUILD = join(import.meta.dirname, '..', '..')

function say(word: string, value: object): void {
  process.stdout.write(`\n${LINE_MARK}${word} ${JSON.stringify(value)}\n`)
}

/** Each login forwards the SSH agent at another path, and agents outlive logins. So they get a link to it. */
function relinkSshAgent(home: string): void {
  const link = join(home, 'run', 'ssh-agent')
  const forwarded = process.env.SSH_AUTH_SOCK
  if (forwarded) {
    const draft = `${link}.${process.pid}`
    mkdirSync(dirname(link), { recursive: true, mode: 0o700 })
    symlinkSync(forwarded, draft)
    renameSync(draft, link)
  } else rmSync(link, { force: true })
  process.env.SSH_AUTH_SOCK = link
}

/** An older host is stopped alone. Its terminals go on, and the next one carries on its queues and groups. */
async function newestHost(home: string): Promise<Link> {
  const [newest = OWN_BUILD, ...older] = buildsIn(dirname(OWN_BUILD))
  const unwanted = older.filter((build) => build !== OWN_BUILD)
  const program = hostProgramOf(newest)
  for (;;) {
    const link = (await openLink(home, 'host')) ?? (await startAndConnect(process.execPath, program, home))
    if ((await link.call('link.program', {})) === program) {
      dropUnlessUsed(unwanted, home)
      return link
    }
    await link.call('host.stop', { all: false }).catch(() => {})
    await link.closed
  }
}

async function bridge(): Promise<void> {
  const home = dataFolder()
  const identity = remoteIdentity(home)
  relinkSshAgent(home)
  const link = await newestHost(home)
  const socket = connect(socketPath(home, 'host'))
  await once(socket, 'connect')
  link.close()
  const arrival: Arrival = {
    credential: credentialOf(home, 'host'),
    identity,
    home: homedir(),
    system: `${type()} ${machine()}`,
  }
  say('ready', arrival)

  // sshd may take hours to notice a dead link, and the host would meanwhile think that a window is there.
  const silence = setTimeout(() => process.exit(1), FAR_SILENCE_LIMIT_MS)
  process.stdin.on('data', () => silence.refresh()).pipe(socket)
  socket.pipe(process.stdout)
  const leave = (): void => void process.stdout.write('', () => process.exit(0))
  socket.on('error', () => {}).on('close', leave)
}

process.stdout.on('error', () => process.exit(1))
await bridge().catch((error: unknown) => {
  say('failure', toFailure(error))
  process.stdout.write('', () => process.exit(1))
})
