import { execFileSync, spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { sshAndLfs } from '../../scripts/project-tools.js'
import { ensurePrograms } from '../../scripts/system-packages.js'
import { Checkout } from './repository.ts'
import { isolatedEnvironment, temporaryFolder } from './sandbox.ts'
import { Wire } from './wire.ts'

/** It takes namespaces and a second user. */
export const CAN_MAKE_MACHINES = process.platform === 'linux' && process.getuid?.() === 0
const UID = '41001'

interface Options {
  name?: string
  /** Whether a suitable Node is on its PATH. */
  hasNode?: boolean
  passphrase?: string
  isKnown?: boolean
}

/**
 * Another machine: a real sshd and a second user, with processes, mounts and a network of their own. So its
 * `localhost` is not ours, and only the wire leads there. Its files can be read from here.
 */
export class RemoteMachine {
  readonly root = temporaryFolder()
  readonly home = join(this.root, 'home')
  readonly sshConfig = join(this.root, 'ssh_config')
  readonly wire = new Wire(join(this.root, 'sshd.sock'))
  readonly files = new Checkout(this.root)
  readonly name: string
  private readonly options: Options
  private readonly tools = process.env.VITEST_SSH_AND_LFS ?? sshAndLfs()
  private readonly PATH: string
  private holder!: ChildProcess

  constructor(options: Options) {
    this.options = options
    this.name = options.name ?? 'box'
    ensurePrograms({ 'openssh-client': 'ssh', iproute2: 'ip' })
    const folders = isolatedEnvironment(this.root).PATH!.split(delimiter)
    this.PATH = folders.filter((folder) => folder !== dirname(process.execPath)).join(delimiter)
    chmodSync(this.root, 0o755)
  }

  static async start(options: Options = {}) {
    const machine = new RemoteMachine(options)
    await machine.wire.listen()
    machine.configure()
    await machine.boot()
    return machine
  }

  /** Runs shell text there as its user. */
  sh(script: string, input?: string) {
    const env = ['env', '-i', `HOME=${this.home}`, `PATH=${this.PATH}`]
    return this.enter(['-S', UID, '-G', UID, ...env, 'sh', '-ec', `cd; ${script}`], input)
  }

  /** Runs the `spinney` command there, as one of its terminals would. */
  spinney(words: string) {
    const home = '$HOME/.spinney-remote/data'
    return JSON.parse(this.sh(`SPINNEY_HOME=${home} ${home}/bin/spinney --json ${words} || :`))
  }

  asRoot(script: string) {
    return this.enter(['sh', '-ec', script])
  }

  write(path: string, content: string) {
    this.sh(`mkdir -p "$(dirname '${path}')"; cat > '${path}'`, content)
  }

  repository(files: Record<string, string> = { 'README.md': '# Depot\n' }, name = 'depot') {
    for (const [path, content] of Object.entries(files)) this.write(`${name}/${path}`, content)
    this.sh(`cd ${name}; git init -q; git add -A; git commit -qm Start`)
    return join(this.home, name)
  }

  /** A program that comes first on its PATH. */
  shadow(program: string, script: string) {
    this.files.write({ [`bin/${program}`]: `#!/bin/sh\n${script}\n` }, 0o755)
  }

  newKey(name: string, passphrase = '') {
    const file = join(this.root, name)
    for (const old of [file, `${file}.pub`]) rmSync(old, { force: true })
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', passphrase, '-f', file])
  }

  /** Every process there ends. */
  async reboot() {
    await this.halt()
    await this.boot()
  }

  async stop() {
    this.wire.close()
    await this.halt()
  }

  private enter(command: string[], input?: string) {
    const [first] = readFileSync(`/proc/${this.holder.pid}/task/${this.holder.pid}/children`, 'utf8').split(
      ' ',
    )
    const options = { encoding: 'utf8', input, stdio: 'pipe' } as const
    return execFileSync('nsenter', ['-t', first!, '-m', '-n', '-p', ...command], options).trimEnd()
  }

  private configure() {
    const at = (name: string) => join(this.root, name)
    this.newKey('host')
    this.newKey('user', this.options.passphrase)
    this.files.write({
      'home/.profile': `export PATH='${this.PATH}'\n. ~/.bashrc\n`,
      // As many do, and no part of Spinney may take it for an answer.
      'home/.bashrc': `PS1='\\W $ '\ncase $- in *i*) ;; *) printf 'Welcome' ;; esac\n`,
      passwd: `root:*:0:0::/:/bin/sh\nsshd:*:74:74::/var/empty:/bin/false\nbuilder:*:${UID}:${UID}::${this.home}:/bin/bash\n`,
      sshd_config: `HostKey ${at('host')}\nAuthorizedKeysFile ${at('user.pub')}\nStrictModes no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\nAllowTcpForwarding no\nSetEnv PATH=${this.PATH} LANG=C.UTF-8\n`,
      known_hosts: this.options.isKnown === false ? '' : `${this.name} ${this.files.read('host.pub')}`,
      ssh_config: `Host ${this.name} ${this.name}-again\nHostName 127.0.0.1\nPort ${this.wire.port}\nHostKeyAlias ${this.name}\nUser builder\nIdentityFile ${at('user')}\nIdentitiesOnly yes\nUserKnownHostsFile ${at('known_hosts')}\n`,
    })
    if (this.options.hasNode !== false) writeFileSync(at('bin/node'), '')
    execFileSync('chown', ['-R', `${UID}:${UID}`, this.home])
  }

  private async boot() {
    const at = (name: string) => join(this.root, name)
    rmSync(at('sshd.sock'), { force: true })
    const script = [
      `mount --bind ${at('passwd')} /etc/passwd`,
      'mount -t tmpfs tmpfs /var; mkdir /var/empty',
      // Its user may not be able to reach the original.
      existsSync(at('bin/node')) ? `mount --bind ${process.execPath} ${at('bin/node')}` : ':',
      'PATH=$PATH:/usr/sbin:/sbin ip link set lo up',
      // The shell stays, to collect the processes whose parents have gone.
      '"$@"; exit',
    ].join('; ')
    const init = [process.execPath, join(import.meta.dirname, 'remote-init.js'), at('sshd.sock')]
    const sshd = [join(this.tools, 'sshd'), '-i', '-f', at('sshd_config')]
    const namespaces = ['--mount', '--net', '--pid', '--fork', '--mount-proc', '--kill-child']
    this.holder = spawn('unshare', [...namespaces, 'sh', '-ec', script, 'sh', ...init, ...sshd], {
      stdio: ['pipe', 'pipe', 'inherit'],
    })
    await Promise.race([
      once(this.holder.stdout!, 'data'),
      once(this.holder, 'exit').then(() => Promise.reject(new Error('The other machine did not start'))),
    ])
  }

  private async halt() {
    if (this.holder.exitCode !== null || this.holder.signalCode !== null) return
    this.holder.kill('SIGKILL')
    await once(this.holder, 'close')
  }
}
