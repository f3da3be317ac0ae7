// Each way in which a user may have a project on their disk.
import { execFileSync } from 'node:child_process'
import { mkdirSync, symlinkSync } from 'node:fs'
import { userInfo } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { expect } from 'vitest'
import { Checkout, createRepository } from '../support/repository.ts'
import { isolatedEnvironment, temporaryFolder } from '../support/sandbox.ts'

const TOOLS = process.env.VITEST_SSH_AND_LFS!
type Environment = Record<string, string | undefined>

export interface Shape {
  /** Goes on the PATH. */
  program?: string
  init?: string[]
  clone?: string[]
  /** Adds to the project's first commit. */
  seed?: (author: Checkout, env: Environment) => void
  /** Makes the user's checkout, if a clone with those flags does not. */
  make?: (home: Checkout, url: string) => string
  /** Must hold in a new worktree, and again in a restored one. */
  holds?: (worktree: Checkout) => void
}

const says =
  (answer: string, ...question: string[]) =>
  (worktree: Checkout) =>
    expect(worktree.git(...question)).toBe(answer)

/** The client talks to a real sshd through a pipe, so nothing listens. */
function overSsh(home: Checkout, url: string) {
  const at = (name: string) => join(home.path, name)
  for (const key of ['host', 'user'])
    execFileSync(join(TOOLS, 'ssh-keygen'), ['-q', '-t', 'ed25519', '-N', '', '-f', at(key)])
  const server = `${TOOLS}/sshd -i -f ${at('sshd_config')}`
  // As root it wants an account and an empty folder of its own, which only it gets to see.
  const asRoot = `unshare --mount sh -ec 'mount --bind ${at('passwd')} /etc/passwd; mount -t tmpfs tmpfs /var; mkdir /var/empty; exec ${server}'`
  home.write({
    passwd: `root:*:0:0::${home.path}:/bin/sh\nsshd:*:74:74::/var/empty:/bin/false\n`,
    sshd_config: `HostKey ${at('host')}\nAuthorizedKeysFile ${at('user.pub')}\nStrictModes no\nPermitUserRC no\nAcceptEnv GIT_PROTOCOL\nSetEnv HOME=${home.path}\n`,
    known_hosts: `shop-server ${home.read('host.pub')}`,
    ssh_config: `Host shop-server\nUser ${userInfo().username}\nIdentityFile ${at('user')}\nIdentitiesOnly yes\nUserKnownHostsFile ${at('known_hosts')}\nProxyCommand ${userInfo().uid === 0 ? asRoot : server}\n`,
  })
  const command = `core.sshCommand=${TOOLS}/ssh -F ${at('ssh_config')}`
  home.git('clone', '-q', '--config', command, url.replace('file://', 'shop-server:'), 'shop')
  return 'shop'
}

export const SHAPES: Record<string, Shape> = {
  'single-branch': { clone: ['--single-branch'] },
  shallow: { clone: ['--depth=1'], holds: says('true', 'rev-parse', '--is-shallow-repository') },
  blobless: { clone: ['--filter=blob:none'], holds: says('true', 'config', 'remote.origin.promisor') },
  sparse: {
    make(home, url) {
      home.git('clone', '-q', '--sparse', url, 'shop')
      home.git('-C', 'shop', 'sparse-checkout', 'set', 'src')
      return 'shop'
    },
    holds: (worktree) => expect([worktree.has('src/app.txt'), worktree.has('docs')]).toEqual([true, false]),
  },
  'bare with siblings': {
    make(home, url) {
      home.git('clone', '-q', '--bare', url, 'shop/.bare')
      home.write({ 'shop/.git': 'gitdir: ./.bare\n' }).git('-C', 'shop', 'worktree', 'add', '-q', 'main')
      return 'shop/main'
    },
  },
  'separate Git folder': { clone: ['--separate-git-dir=elsewhere.git'] },
  reftable: {
    program: process.env.VITEST_REFTABLE_GIT,
    clone: ['--ref-format=reftable'],
    holds: says('reftable', 'rev-parse', '--show-ref-format'),
  },
  'SHA-256': { init: ['--object-format=sha256'], holds: says('sha256', 'rev-parse', '--show-object-format') },
  submodules: {
    seed: (author, env) =>
      author.git('submodule', '-q', 'add', createRepository({ 'lib.txt': 'lib\n' }, { env }).path, 'lib'),
    clone: ['--recurse-submodules'],
    holds: (worktree) => expect(worktree.read('lib/lib.txt')).toBe('lib\n'),
  },
  LFS: {
    program: join(TOOLS, 'git-lfs'),
    seed(author) {
      author.git('lfs', 'install')
      author.git('lfs', 'track', '*.txt')
    },
    holds(worktree) {
      expect(worktree.read('docs/guide.txt')).toBe('guide\n')
      expect(worktree.git('show', 'HEAD:src/app.txt')).toContain('git-lfs')
    },
  },
  'remote over SSH': { make: overSsh },
}

/** The user's checkout, and a colleague's with the same remote. */
export function arrange({ program, init = [], clone = [], seed, make }: Shape) {
  const folder = temporaryFolder()
  const env: Environment = isolatedEnvironment(folder)
  if (program) {
    const link = join(folder, 'programs', program.slice(dirname(program).length))
    mkdirSync(dirname(link))
    symlinkSync(program, link)
    env.PATH = dirname(link) + delimiter + env.PATH
  }
  const home = new Checkout(folder, env)
  const url = `file://${join(folder, 'origin.git')}`
  home.git('init', '-q', '-b', 'main', ...init, '--bare', 'origin.git')
  home.git('-C', 'origin.git', 'config', 'uploadpack.allowFilter', 'true')
  home.git('init', '-q', '-b', 'main', ...init, 'colleague')
  const colleague = new Checkout(join(folder, 'colleague'), env)
  colleague.git('remote', 'add', 'origin', url)
  seed?.(colleague, env)
  colleague.commit({
    '.gitignore': '*.local\n',
    '.spinney/worktree.json': JSON.stringify({ checks: ['test ! -e broken'] }),
    'src/app.txt': 'first\n',
    'docs/guide.txt': 'guide\n',
  })
  colleague.commit({ 'src/app.txt': 'second\n' })
  colleague.git('push', '-q', '-u', 'origin', 'main')
  if (!make) home.git('clone', '-q', ...clone, url, 'shop')
  return { env, colleague, repo: new Checkout(join(folder, make?.(home, url) ?? 'shop'), env) }
}
