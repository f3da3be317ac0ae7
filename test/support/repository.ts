import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { temporaryFolder } from './sandbox.ts'

type Files = Record<string, string | Buffer>
type Environment = Record<string, string | undefined>

/** A checkout on disk, driven by the real Git. */
export class Checkout {
  readonly path: string
  private readonly env: Environment

  constructor(path: string, env: Environment = process.env) {
    this.path = path
    this.env = env
  }

  git(...args: string[]) {
    return execFileSync('git', args, {
      cwd: this.path,
      env: this.env,
      encoding: 'utf8',
      stdio: 'pipe',
      maxBuffer: 1e9,
    }).trimEnd()
  }

  write(files: Files, mode?: number) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(this.path, name)), { recursive: true })
      writeFileSync(join(this.path, name), content, { mode })
    }
    return this
  }

  read(name: string) {
    return readFileSync(join(this.path, name), 'utf8')
  }

  has(name: string) {
    return existsSync(join(this.path, name))
  }

  /** Commits everything, and returns the commit. */
  commit(files: Files = {}, message = 'Change') {
    this.write(files).git('add', '-A')
    this.git('commit', '-q', '--allow-empty', '-m', message)
    return this.git('rev-parse', 'HEAD')
  }

  /** Gives it a bare `origin`, and returns a second clone of that. */
  addRemote() {
    const folder = temporaryFolder()
    this.git('clone', '-q', '--bare', '.', join(folder, 'origin.git'))
    this.git('remote', 'add', 'origin', join(folder, 'origin.git'))
    this.git('fetch', '-q', 'origin')
    this.git('clone', '-q', join(folder, 'origin.git'), join(folder, 'other'))
    return new Checkout(join(folder, 'other'), this.env)
  }
}

export function createRepository(
  files: Files = { 'README.md': '# Shop\n' },
  { name = 'shop', branch = 'main', env = process.env as Environment } = {},
) {
  const checkout = new Checkout(join(temporaryFolder(), name), env)
  mkdirSync(checkout.path)
  checkout.git('init', '-q', '-b', branch)
  checkout.commit(files, 'Start')
  return checkout
}
