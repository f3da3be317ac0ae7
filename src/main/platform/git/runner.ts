import { SpinneyError } from '../../../shared/errors.ts'
import { plainText } from '../../../shared/text.ts'
import { decodeNames, isFull } from '../system/index.ts'
import { enclosingChanges } from './enclosing-changes.ts'
import { subcommandOf, type GitOptions, type GitProcesses, type GitResult } from './processes.ts'

export type { GitOptions, GitResult }

const CHANGES_FILES =
  /^(am|apply|checkout|checkout-index|cherry-pick|clean|commit|merge|mv|pull|rebase|restore|revert|rm|stash|submodule|switch)$/
const CHANGES_INDEX = /^(add|read-tree|reset|update-index)$/

/** What Git said, without its advice, fit to show. */
export function gitMessage({ stderr, stdout }: GitResult): string {
  const lines = plainText(stderr.trim() || stdout).split('\n')
  return lines
    .filter((line) => line && !line.startsWith('hint:'))
    .slice(-30)
    .join('\n')
    .replace(/^(fatal|error): /gm, '')
}

function meansFullDisk(message: string, cwd: string): boolean {
  // In a checkout, Git does not say why it could not write.
  if (message.includes('unable to write file') && isFull(cwd)) return true
  return /No space left on device|Disk quota exceeded|Out of diskspace/.test(message)
}

/** Work on a copy of the index changes nothing of the checkout's, unless it writes the files too. */
function changesCheckout(args: string[], { env }: GitOptions): boolean {
  const subcommand = subcommandOf(args)
  if (!CHANGES_INDEX.test(subcommand)) return CHANGES_FILES.test(subcommand)
  return !env?.GIT_INDEX_FILE || args.includes('-u') || args.includes('--hard')
}

/** Reads, and writes objects and refs. To change a checkout, borrow a `HeldGit` from the gate. */
export class Git {
  readonly processes: GitProcesses

  constructor(processes: GitProcesses) {
    this.processes = processes
  }

  async run(cwd: string, args: string[], options: GitOptions = {}): Promise<GitResult> {
    const changes = changesCheckout(args, options)
    if (changes && !this.mayChange(cwd))
      throw new Error(`git ${subcommandOf(args)} would change ${cwd} outside its gate.`)
    const result = await this.processes.run(cwd, args, options, changes)
    if (result.code === 0 || options.expect === 'any' || options.expect?.includes(result.code)) return result
    const message = gitMessage(result)
    if (meansFullDisk(message, cwd))
      throw new SpinneyError('disk-full', 'The disk is full.', 'Free some space, then try again.')
    throw new SpinneyError(
      'git-failed',
      `git ${subcommandOf(args)} failed: ${message}`,
      'Mend what Git reports, then try again.',
    )
  }

  /** Standard output without its last newline. */
  async text(cwd: string, args: string[], options?: GitOptions): Promise<string> {
    return (await this.run(cwd, args, options)).stdout.replace(/\n$/, '')
  }

  /** The fields of `-z` output. A path among them goes to the disk through `onDisk`. */
  async fields(cwd: string, args: string[], options?: GitOptions): Promise<string[]> {
    return decodeNames((await this.run(cwd, args, options)).bytes)
      .split('\0')
      .slice(0, -1)
  }

  /** For writes to what worktrees share (branches, config, their own list), which would meet on Git's locks. It must not be nested. */
  write<Result>(commonDir: string, work: () => Promise<Result>): Promise<Result> {
    return this.processes.writes.run(commonDir, () => this.afterEarlierHosts(commonDir).then(work))
  }

  /** Waits for what an earlier host left running in a folder, unless a hook asks, which that may be waiting for. */
  async afterEarlierHosts(cwd: string): Promise<void> {
    if (enclosingChanges().length === 0) await this.processes.orphans.untilEnded(cwd)
  }

  protected mayChange(_cwd: string): boolean {
    return false
  }
}
