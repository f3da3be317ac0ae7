// Writes a worktree's own values into its dotenv files: never into a tracked file, never through a link, and never
// over a value that someone has changed there since.
import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { ignoredAmong } from '../../platform/git/index.ts'
import { isInside, isTaken, realPath } from '../../platform/system/index.ts'
import { readDotenv, readDotenvValues, valuesOf, withValues, writeDotenv } from '../dotenv/index.ts'

const NEW_FILE = { text: '', bytes: new Uint8Array(), mode: 0o600 } as const

/** By file, then by name. */
export type DotenvValues = Map<string, Map<string, string>>

export interface WriteJob {
  main: string
  worktree: Worktree
  values: DotenvValues
  /** Whether to make a file that is not there. A setup command may be about to make it. */
  creates: (file: string) => boolean
  /** Its value was chosen with the worktree's present one in view, so it is written whatever that is. */
  isDecided: (file: string, name: string) => boolean
  /** The other repositories of the task that its value leads to. */
  membersNamed: (file: string, name: string) => string[]
}

type Deps = Pick<Foundations, 'store' | 'git'>

/** A value may hold a password, so only its digest is stored. With no value: that the name was ever written. */
const digestOf = (...parts: string[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex')

const FOR_MEMBER = 'for a member'

export class DotenvWriter {
  private readonly deps: Deps

  constructor(deps: Deps) {
    this.deps = deps
  }

  /** The files whose values reach the worktree's processes as variables instead. */
  unwritable(worktreeId: string): string[] {
    return this.deps.store
      .all<{ file: string }>('SELECT file FROM unwritableFiles WHERE worktreeId = ?', worktreeId)
      .map(({ file }) => file)
  }

  /** Returns warnings. */
  async write(job: WriteJob): Promise<string[]> {
    const { store } = this.deps
    const { worktree, values } = job
    const warnings: string[] = []
    const targets = await this.writableTargets(worktree.path, [...values.keys()])
    for (const [file, wanted] of values) {
      const target = targets.get(file)
      const sql = target
        ? 'DELETE FROM unwritableFiles WHERE worktreeId = ? AND file = ?'
        : 'REPLACE INTO unwritableFiles VALUES (?, ?)'
      store.run(sql, worktree.id, file)
      if (target) warnings.push(...(await this.writeFile(job, file, target, wanted)))
      else
        warnings.push(
          `${file} is not an ignored file of this worktree, so it was left as it is. Only what Spinney starts gets this worktree’s ${[...wanted.keys()].join(', ')}.`,
        )
    }
    return warnings
  }

  /** Whether this value was written to lead to another repository, which has since left the task. */
  namesDeparted({ id, members = [] }: Worktree, file: string, name: string, value: string): boolean {
    const wasFor = (...member: string[]): boolean =>
      this.wasWritten(id, file, name, value, FOR_MEMBER, ...member)
    return wasFor() && !members.some((member) => wasFor(member.name))
  }

  forgetAllBut(worktreeIds: string[]): void {
    const sql = 'DELETE FROM writtenValues WHERE worktreeId NOT IN (SELECT value FROM json_each(?))'
    this.deps.store.run(sql, JSON.stringify(worktreeIds))
  }

  private wasWritten(worktreeId: string, ...parts: string[]): boolean {
    const sql = 'SELECT 1 FROM writtenValues WHERE worktreeId = ? AND digest = ?'
    return this.deps.store.get(sql, worktreeId, digestOf(...parts)) !== undefined
  }

  /** A link within the worktree stands for the file that it leads to. A link out of it is replaced. */
  private async writableTargets(checkout: string, files: string[]): Promise<Map<string, string>> {
    const root = realPath(checkout)
    const targets = files.flatMap((file): [string, string][] => {
      const path = join(checkout, file)
      if (!isInside(root, realPath(dirname(path)))) return []
      const real = realPath(path)
      return [[file, isInside(root, real) ? relative(root, real).replaceAll(sep, '/') : file]]
    })
    const ignored = await ignoredAmong(
      this.deps.git,
      checkout,
      targets.map(([, target]) => target),
    )
    return new Map(targets.filter(([, target]) => ignored.includes(target)))
  }

  private async writeFile(
    job: WriteJob,
    file: string,
    target: string,
    wanted: Map<string, string>,
  ): Promise<string[]> {
    const { store } = this.deps
    const { id, path: checkout } = job.worktree
    const path = join(checkout, target)
    const found = await readDotenv(checkout, target, true)
    if (!found && (isTaken(path) || !job.creates(file) || !existsSync(dirname(path)))) return []
    const [now, inMain] = [valuesOf(found?.entries ?? []), await readDotenvValues(job.main, file)]
    const wasWritten = (...parts: string[]): boolean => this.wasWritten(id, file, ...parts)
    const wasEdited = (name: string, value: string | undefined): boolean =>
      value !== undefined && wasWritten(name) && !wasWritten(name, value) && value !== inMain.get(name)

    // A member whose setup or folder cannot be read is still in the task, and its main checkout is no stand-in.
    const wouldLoseMember = (name: string): boolean =>
      (job.worktree.members ?? []).some(
        (member) =>
          wasWritten(name, now.get(name) ?? '', FOR_MEMBER, member.name) &&
          !job.membersNamed(file, name).includes(member.name),
      )

    const differing = [...wanted].filter(([name, value]) => now.get(name) !== value && !wouldLoseMember(name))
    const edited = differing.filter(([name]) => !job.isDecided(file, name) && wasEdited(name, now.get(name)))
    const changes = new Map(differing.filter((change) => !edited.includes(change)))
    for (const [name, value] of wanted) {
      const digests = [digestOf(file, name), digestOf(file, name, value)]
      for (const member of job.membersNamed(file, name))
        digests.push(digestOf(file, name, value, FOR_MEMBER), digestOf(file, name, value, FOR_MEMBER, member))
      for (const digest of digests) store.run('REPLACE INTO writtenValues VALUES (?, ?)', id, digest)
    }
    if (changes.size > 0) {
      const before = found ?? NEW_FILE
      await writeDotenv(path, { ...before, text: withValues(before.text, found?.entries ?? [], changes) })
    }
    return edited.map(([name]) => `${name} in ${file} was changed in this worktree, so it was left as it is.`)
  }
}
