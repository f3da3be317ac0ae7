// What Git says of a worktree's work. Asking takes a dozen processes, so the answers are kept while nothing has changed.
import { lstat } from 'node:fs/promises'
import { memberName } from '../../../shared/members.ts'
import type { ChangeSummary } from '../../../shared/methods/review.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { digestOf as digestOfSetup, type Setup } from '../../checkouts/setup/index.ts'
import { isPresentMember, type Watcher, type Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { digestOf, gitDirOf, readFilesState, type Base, type FilesState } from '../../platform/git/index.ts'
import { newId, onDisk, SharedReads } from '../../platform/system/index.ts'
import { examineDiff, type DiffFindings } from '../../shipping/flags/index.ts'
import type { Changes, Scopes } from '../../shipping/review/index.ts'
import { withBeside, type Beside } from '../checks/index.ts'

type Deps = Foundations & { worktrees: Worktrees; watcher: Watcher; changes: Changes; scopes: Scopes }

/** Each part is read when it is first asked for. */
export interface Reading {
  summary: () => Promise<ChangeSummary>
  /** With those of the other members of its task, which its checks can read. */
  files: () => Promise<FilesState>
  /** The commit at which the branch's own work begins. */
  start: () => Promise<string>
  findings: (setup: Setup) => Promise<DiffFindings>
}

interface Kept {
  stamp: string
  reading: Reading
  /** Files whose edits `git status` does not show. */
  overlooked: { paths: string[]; stamp: string }
}

/** A failure is not kept. */
function remembered<Value>(read: () => Promise<Value>): () => Promise<Value> {
  let answer: Promise<Value> | undefined
  return () => {
    answer ??= read().catch((error: unknown) => {
      answer = undefined
      throw error
    })
    return answer
  }
}

/** A folder is a nested repository, whose edits no stamp of its own shows. */
async function stampFiles(checkout: string, paths: string[]): Promise<string> {
  const stats = await Promise.all(paths.map((path) => lstat(onDisk(checkout, path)).catch(() => null)))
  return digestOf(
    stats.map((file) => (file?.isDirectory() ? newId() : [file?.ino, file?.size, file?.ctimeMs])),
  )
}

export class Readings {
  private readonly deps: Deps
  private readonly kept = new Map<string, Kept>()
  private readonly bases = new SharedReads<Base>()

  constructor(deps: Deps) {
    this.deps = deps
    deps.watcher.changed.on(({ id }) => this.kept.delete(id))
    deps.watcher.activeChanged.on(() => this.kept.clear())
    deps.worktrees.forgotten.on(({ id }) => this.kept.delete(id))
  }

  /** For the window, which hears of every change. It starts no Git if the watcher has seen none. */
  asWatched(worktree: Worktree): Promise<Reading> {
    return this.inTask(worktree, (each) => this.ownAsWatched(each))
  }

  /** As it is now. `worktree` must be as Git has just listed it. */
  afresh(worktree: Worktree): Promise<Reading> {
    return this.inTask(worktree, async (each) =>
      this.ownAfresh(each === worktree ? each : await this.deps.worktrees.fresh(each.id)),
    )
  }

  /** The files of the other members of its task, as they are now. */
  besideNow(worktree: Worktree): Promise<Beside> {
    return this.beside(worktree, async ({ id }) => this.ownAfresh(await this.deps.worktrees.fresh(id)))
  }

  private async beside(worktree: Worktree, read: (member: Worktree) => Promise<Reading>): Promise<Beside> {
    const others = this.deps.worktrees
      .membersOf(worktree)
      .filter((each) => each.id !== worktree.id && isPresentMember(each))
    const states = others.map(async (each) => [memberName(each), await (await read(each)).files()] as const)
    return Object.fromEntries(await Promise.all(states))
  }

  private async inTask(worktree: Worktree, read: (member: Worktree) => Promise<Reading>): Promise<Reading> {
    const own = await read(worktree)
    if (!worktree.members) return own
    return {
      ...own,
      files: remembered(async () => withBeside(await own.files(), await this.beside(worktree, read))),
    }
  }

  private async ownAsWatched(worktree: Worktree): Promise<Reading> {
    const known = this.deps.watcher.active && this.kept.get(worktree.id)
    return known ? known.reading : this.keep(worktree, newId())
  }

  private async ownAfresh(worktree: Worktree): Promise<Reading> {
    const { worktrees, changes } = this.deps
    const { id, path, projectId, head, base } = worktree
    const [{ tip }, status] = await Promise.all([
      this.bases.read(`${projectId} ${base}`, () => worktrees.baseOf(worktree)),
      changes.status(path),
    ])
    const onItsDisk = await Promise.all([
      stampFiles(
        path,
        status.map((entry) => entry.path),
      ),
      stampFiles(gitDirOf(path), ['index']),
    ])
    const stamp = digestOf([path, head, base, tip, status, onItsDisk])
    const known = this.kept.get(id)
    const isSame =
      known?.stamp === stamp && known.overlooked.stamp === (await stampFiles(path, known.overlooked.paths))
    return isSame ? known.reading : this.keep(worktree, stamp)
  }

  private keep(worktree: Worktree, stamp: string): Reading {
    const { git, changes, scopes } = this.deps
    const { path } = worktree
    const findings = new Map<string, () => Promise<DiffFindings>>()
    const reading: Reading = {
      summary: remembered(() => changes.summary(worktree)),
      start: remembered(() => scopes.start(worktree)),
      files: remembered(async () => {
        const state = await readFilesState(git, path)
        const paths = Object.keys(state.beyond)
        kept.overlooked = { paths, stamp: await stampFiles(path, paths) }
        return state
      }),
      findings(setup) {
        const key = digestOf([digestOfSetup(setup), setup.tests, setup.source])
        const examine = async (): Promise<DiffFindings> => {
          const [start, { tree }] = await Promise.all([reading.start(), reading.files()])
          return examineDiff(git, path, [start, tree], setup)
        }
        const read = findings.get(key) ?? remembered(examine)
        findings.set(key, read)
        return read()
      },
    }
    const kept: Kept = { stamp, reading, overlooked: { paths: [], stamp: digestOf([]) } }
    this.kept.set(worktree.id, kept)
    return reading
  }
}
