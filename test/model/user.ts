// The model: what the user and their agents have written, and which of it they have since asked to lose. They only
// ever add to a file, so nothing that they do themselves loses a token.
import { appendFileSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { bytesOf, textOf, type UserGit } from './places.ts'
import type { UserAct } from './steps.ts'

export interface Write {
  /** For the report. */
  where: string
  checkout: string
  /** It may be in a reflog alone. */
  mayBeUnreachable: boolean
  /** It is only in the index, so staging everything replaces it. */
  onlyStaged: boolean
}

export class User {
  readonly written = new Map<string, Write>()
  /** The commits of the base that are the user's own, and not the landing queue's. */
  readonly ownBaseCommits = new Set<string>()
  private readonly git: UserGit
  private readonly main: string
  private count = 0

  constructor(git: UserGit, main: string) {
    this.git = git
    this.main = main
    this.noteBase()
  }

  isPaused(checkout: string) {
    const gitDir = this.git(checkout, ['rev-parse', '--absolute-git-dir'])?.trim() ?? ''
    return ['rebase-merge', 'MERGE_HEAD'].some((name) => existsSync(join(gitDir, name)))
  }

  /** `write` returns false, or throws, if it could not. */
  record(checkout: string, where: string, write: (token: string) => unknown, how: Partial<Write> = {}) {
    const token = `<w${++this.count}>`
    try {
      if (write(token) === false) return
    } catch {
      // A file stands where its folder would be, or the other way round.
      return
    }
    this.written.set(token, { where, checkout, mayBeUnreachable: false, onlyStaged: false, ...how })
  }

  edit(checkout: string, file: string, how: Partial<Write> = {}) {
    const path = `${checkout}/${file}`
    if (file === 'hidden.txt') this.git(checkout, ['update-index', '--assume-unchanged', file])
    // A filter keeps such lines out of Git, as one does with a notebook's results.
    const prefix = file.endsWith('.nb') ? 'result ' : ''
    // Giving up a rebase takes back the commits that it has made so far.
    const mayBeUnreachable = this.isPaused(checkout)
    const append = (token: string) => {
      mkdirSync(bytesOf(dirname(path)), { recursive: true })
      appendFileSync(bytesOf(path), `${prefix}${token}\n`)
    }
    this.record(checkout, file, append, { mayBeUnreachable, ...how })
  }

  editMain(file: string, commit: boolean) {
    // A folder that the base turns into a file.
    if (file === 'docs' && commit) this.git(this.main, ['rm', '-rq', 'docs/guide.md'])
    this.edit(this.main, file)
    if (!commit) return
    this.git(
      this.main,
      ['add', '--force', '--pathspec-from-file=-', '--pathspec-file-nul'],
      `:(literal)${file}`,
    )
    if (this.git(this.main, ['commit', '-qm', 'On the base']) !== null) this.noteBase()
  }

  stagesAll(checkout: string) {
    for (const [token, write] of this.written)
      if (write.checkout === checkout && write.onlyStaged) this.written.delete(token)
  }

  resolveConflicts(checkout: string) {
    const conflicted = this.git(checkout, ['diff', '--name-only', '-z', '--diff-filter=U']) ?? ''
    for (const file of conflicted.split('\0').filter(Boolean)) {
      const text = textOf(`${checkout}/${file}`)
      if (text) writeFileSync(bytesOf(`${checkout}/${file}`), text.replace(/^[<=>]{7}.*\n/gm, ''), 'latin1')
    }
  }

  act(act: Exclude<UserAct, 'draft'>, checkout: string) {
    const git = (...args: string[]) => this.git(checkout, args) !== null
    const commitAll = () => git('add', '-A') && git('commit', '-qm', 'Work')
    if (act === 'gc') return void git('gc', '-q', '--prune=now')
    if (act === 'empty-folder') return this.record(checkout, act, (token) => mkdirSync(join(checkout, token)))
    if (this.isPaused(checkout) || !this.git(checkout, ['ls-files', '.gitignore'])) return

    if (act === 'commit' || act === 'break-checks') {
      if (act === 'break-checks') writeFileSync(join(checkout, 'broken'), '')
      this.stagesAll(checkout)
      commitAll()
    } else if (act === 'stage-only') {
      const stage = (token: string) => {
        const name = `staged-${this.count}.txt`
        writeFileSync(join(checkout, name), token)
        const isStaged = git('add', name)
        writeFileSync(join(checkout, name), 'Replaced\n')
        return isStaged
      }
      this.record(checkout, act, stage, { onlyStaged: true })
    } else if (act === 'lone-commit') {
      const commit = (token: string) => {
        const branch = this.git(checkout, ['branch', '--show-current'])?.trim()
        if (!branch || !git('switch', '-q', '--detach')) return false
        writeFileSync(join(checkout, 'lone.txt'), token)
        const isCommitted = git('add', 'lone.txt') && git('commit', '-qm', 'Lone', '--only', 'lone.txt')
        if (!isCommitted) rmSync(join(checkout, 'lone.txt'))
        return git('switch', '-q', branch) && isCommitted
      }
      this.record(checkout, act, commit, { mayBeUnreachable: true })
    } else if (act === 'commit-in-submodule' && existsSync(join(checkout, 'lib/.git'))) {
      this.edit(checkout, 'lib/inner.txt')
      git('-C', 'lib', 'commit', '-qam', 'In the submodule')
    } else if (act === 'stop-tracking') {
      if (!git('rm', '-q', '--cached', 'config.json')) return
      appendFileSync(join(checkout, '.gitignore'), 'config.json\n')
      if (git('add', '.gitignore') && git('commit', '-qm', 'Stop tracking it'))
        this.edit(checkout, 'config.json')
    } else if (act === 'graft') git('replace', '--graft', 'main', 'HEAD')
  }

  private noteBase() {
    this.ownBaseCommits.add(this.git(this.main, ['rev-parse', 'main'])!.trim())
  }
}
