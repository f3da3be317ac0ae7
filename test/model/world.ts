// One project through one sequence, and the promise that must hold at its end.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from 'vitest'
import { decodeNames } from '../../src/main/platform/system/file-names.ts'
import { tally, type Machine } from './machine.ts'
import { allIn, gitAs, historyOf, stagedIn, textOf, tokensIn, type UserGit } from './places.ts'
import type { Fault, Sequence, Step } from './steps.ts'
import { User, type Write } from './user.ts'

const START = {
  '.gitignore': '.env\n*.local\nout/\ndata/\nvendor/\n',
  '.gitattributes': '*.nb filter=results\n',
  ...Object.fromEntries(
    ['a.txt', 'src/b.txt', 'config.json', 'docs/guide.md', 'hidden.txt', 'report.nb'].map((name) => [
      name,
      `${name}\n`,
    ]),
  ),
}

let worlds = 0

export class World {
  private readonly machine: Machine
  private readonly call: Machine['spinney']['call']
  private readonly git: UserGit
  private readonly folders: string[]
  private readonly main: string
  private readonly passedTrees: string
  private readonly user: User
  private projectId = ''
  private branches = 0
  private doing = ''
  /** What each discard took away, which its undo must bring back. */
  private readonly discarded = new Map<string, [string, Write][]>()

  constructor(
    machine: Machine,
    program: string,
    initFlags: string[],
    { hasSubmodule, hasSetup, elsewhere }: Sequence,
  ) {
    const name = `p${++worlds}`
    this.machine = machine
    this.call = machine.spinney.call
    this.git = gitAs(program, machine.env)
    this.folders = [join(machine.disk, name), join(machine.outside, name)]
    this.main = join(this.folders[0], 'shop')
    this.passedTrees = join(this.folders[1], 'passed')
    const setup = {
      include: ['.env'],
      setup: hasSetup ? ['echo made > made.local'] : [],
      checks: [`test ! -e broken && git rev-parse 'HEAD^{tree}' >> ${this.passedTrees}`],
      worktreeDir: join(this.folders[elsewhere ? 1 : 0], 'worktrees'),
    }
    const repository = (path: string, files: Record<string, string>) => {
      for (const [file, text] of Object.entries(files)) {
        mkdirSync(dirname(join(path, file)), { recursive: true })
        writeFileSync(join(path, file), text)
      }
      this.git(path, ['init', '-q', '--template=', ...initFlags])
      this.git(path, ['add', '-A'])
    }
    const library = join(this.folders[1], 'library')
    mkdirSync(library, { recursive: true })
    repository(this.main, { ...START, '.env': 'A=1\n', '.spinney/worktree.json': JSON.stringify(setup) })
    if (hasSubmodule) {
      repository(library, { 'inner.txt': 'inner\n', '.gitignore': '*.local\n' })
      this.git(library, ['commit', '-qm', 'Start'])
      expect(this.git(this.main, ['submodule', '-q', 'add', library, 'lib'])).toBe('')
    }
    this.git(this.main, ['config', 'filter.results.clean', "sed '/^result /d'"])
    expect(this.git(this.main, ['commit', '-qm', 'Start'])).toBe('')
    this.user = new User(this.git, this.main)
  }

  async run({ creation, steps }: Sequence) {
    const { call } = this
    this.projectId = (await call('projects.add', { path: this.main })).id
    const { projectId } = this
    await call('setup.trust', { projectId, digest: (await call('setup.show', { projectId })).digest })
    try {
      await this.take({ do: 'create', fault: creation })
      for (const step of steps) await this.take(step)
      await this.restoreAll()
      await this.expectNothingLost()
      this.expectOnlyPassedTreesLanded()
    } finally {
      await this.untilQuiet()
      await call('projects.remove', { projectId })
      const kept = ['kept-files', 'replaced-files'].map((name) => join(this.machine.spinney.home, name))
      for (const folder of [...this.folders, ...kept]) rmSync(folder, { recursive: true, force: true })
    }
  }

  /** As the user sees them, whether or not a host runs. */
  private checkouts() {
    const listing = this.git(this.main, ['worktree', 'list', '--porcelain']) ?? ''
    return [...listing.matchAll(/^worktree (.*\/worktrees\/topic-.*)$/gm)]
      .map(([, path]) => path)
      .filter((path) => existsSync(join(path, '.git')))
  }

  /** A landing that waits for the user's uncommitted files would wait for ever. */
  private async untilQuiet() {
    const { call, projectId } = this
    const running = async () => {
      for (const { state, worktreeId } of await call('landing.list', { projectId }))
        if (state === 'waiting') await call('landing.cancel', { worktreeId })
      return (await call('host.status', {})).running
    }
    await expect.poll(running, { interval: 20, timeout: 60_000 }).toEqual([])
  }

  private async attempt<Result>(fault: Fault | undefined, work: () => Promise<Result>) {
    const result = await this.machine.attempt(this.doing, fault, work)
    if (!this.machine.isDown) await this.untilQuiet()
    return result
  }

  private async take(step: Step) {
    const { call, user, projectId } = this
    tally('steps')
    this.doing = step.do
    const pick = <Item>(items: Item[]): Item | undefined => items['at' in step ? step.at % items.length : 0]
    if (step.do === 'edit-main') return user.editMain(step.file, step.commit)
    if (step.do === 'edit' || (step.do === 'user' && step.act !== 'draft')) {
      const checkout = pick(this.checkouts())
      if (!checkout) return
      if (step.do === 'edit') for (const file of step.files) user.edit(checkout, file)
      else if (step.act !== 'draft') user.act(step.act, checkout)
      return
    }

    await this.untilQuiet()
    if (step.do === 'restore' || step.do === 'empty-trash') {
      const entry = pick(await call('trash.list', { projectId }))
      if (entry && step.do === 'restore') await this.attempt(step.fault, () => call('trash.restore', entry))
      else if (entry) await this.dropForGood(entry)
      return
    }
    const worktree = pick((await call('worktrees.list', { projectId })).filter(({ isMain }) => !isMain))
    if (step.do === 'create' || !worktree) {
      this.doing = 'create'
      const request = { projectId, branch: `topic-${++this.branches}`, agent: 'none' }
      return void (await this.attempt('fault' in step ? step.fault : undefined, () =>
        call('creation.create', request),
      ))
    }

    const { id: worktreeId, path } = worktree
    if (step.do === 'user') {
      const drafts: [string, string][] = []
      user.record(path, 'draft', (token) => drafts.push([`board:${worktreeId}:draft:${token}`, `\n${token}`]))
      return void (await call('views.save', { key: drafts[0][0], value: drafts[0][1] }))
    }
    if (['commit', 'update', 'land'].includes(step.do)) user.stagesAll(path)
    const attempt = <Result>(work: () => Promise<Result>) => this.attempt(step.fault, work)
    if (step.do === 'commit') await attempt(() => call('review.commit', { worktreeId, message: 'Work' }))
    else if (step.do === 'update')
      await attempt(() => call('merge.update', { worktreeId, rebase: step.rebase, commit: true }))
    else if (step.do === 'resume') {
      if (!step.abort) user.resolveConflicts(path)
      await attempt(() => call(step.abort ? 'merge.abort' : 'merge.continue', { worktreeId }))
    } else if (step.do === 'discard') await this.discard(worktreeId, path, step)
    else if (step.do === 'undo') await this.undo(worktreeId, step.fault)
    else if (step.do === 'land') await attempt(() => this.land(worktreeId, step.squash))
    else if (step.do === 'remove')
      await attempt(() => call('cleanup.remove', { worktreeId, force: step.force }))
  }

  private async land(worktreeId: string, squash: boolean) {
    await this.call('landing.add', { worktreeIds: [worktreeId], squash, commit: true })
    const waiting = new AbortController()
    const onItem = ({ state }) => state === 'waiting' && waiting.abort()
    return this.call('landing.wait', { worktreeId }, { onItem, signal: waiting.signal })
  }

  private async discard(
    worktreeId: string,
    checkout: string,
    { which, fault }: Extract<Step, { do: 'discard' }>,
  ) {
    const { call, git, user } = this
    const listed =
      git(checkout, ['status', '--porcelain', '-z', '--untracked-files=all', '--no-renames']) ?? ''
    const changed = listed
      .split('\0')
      .slice(0, -1)
      .map((entry) => entry.slice(3))
    const file = changed[which % changed.length]
    if (!file) return
    const staged = git(checkout, ['cat-file', '--batch', '-z'], `:${file}\0`) ?? ''
    const committed = tokensIn(historyOf(git, checkout, 'HEAD'))
    const asked = tokensIn(textOf(`${checkout}/${file}`) + staged).filter(
      (token) => !committed.includes(token),
    )
    const writes = [...user.written].filter(([token]) => asked.includes(token))
    for (const [token] of writes) user.written.delete(token)
    const paths = [decodeNames(Buffer.from(file, 'latin1'))]
    const done = await this.attempt(fault, () => call('review.discard', { worktreeId, paths }))
    // What is staged comes back only if nothing was staged or committed there since.
    if (done)
      this.discarded.set(
        done.id,
        writes.filter(([, { onlyStaged }]) => !onlyStaged),
      )
  }

  private async undo(worktreeId: string, fault: Fault | undefined) {
    const undoable = await this.call('review.undoable', { worktreeId }).catch(() => null)
    const id = undoable?.discard?.id
    if (!id) return
    const undone = await this.attempt(fault, () =>
      this.call('review.undoDiscard', { worktreeId, id }).then(() => true),
    )
    if (undone) for (const [token, write] of this.discarded.get(id) ?? []) this.user.written.set(token, write)
  }

  /** The user asks to lose what the entry alone holds, which does not include the commits of its branch. */
  private async dropForGood({ id }: { id: string }) {
    const description = JSON.parse(textOf(join(this.machine.spinney.home, 'trash', id, 'entry.json')))
    const { path, head, branch } = description.worktree
    const onBranch = branch ? tokensIn(historyOf(this.git, this.main, head)) : []
    for (const [token, { checkout }] of this.user.written)
      if (checkout === path && !onBranch.includes(token)) this.user.written.delete(token)
    await this.call('trash.drop', { id })
  }

  private async restoreAll() {
    const { call, projectId } = this
    await this.untilQuiet()
    const entries = await call('trash.list', { projectId })
    if (entries.length > 0) this.git(this.main, ['gc', '-q', '--prune=now'])
    for (const entry of entries) await call('trash.restore', entry)
    await this.untilQuiet()
  }

  private async expectNothingLost() {
    const { git, main } = this
    const checkouts = [main, ...this.checkouts()]
    const repositories = checkouts
      .flatMap((path) => [path, join(path, 'lib')])
      .filter((path) => existsSync(join(path, '.git')))
    const kept = ['kept-files', 'replaced-files'].map((name) => join(this.machine.spinney.home, name))
    const [views, known] = [
      await this.call('views.all', {}),
      await this.call('worktrees.list', { projectId: this.projectId }),
    ]
    const drafts = Object.keys(views).filter((key) => known.some(({ id }) => key.startsWith(`board:${id}:`)))
    expect(
      known.filter(({ preparation }) => preparation.state === 'preparing'),
      'stuck',
    ).toEqual([])
    const found = tokensIn(
      [
        ...[...checkouts, ...kept].map(allIn),
        ...repositories.map((path) => stagedIn(git, path) + historyOf(git, path, 'HEAD', '--branches')),
        ...drafts,
      ].join('\n'),
    )
    const inReflogs = () => tokensIn(repositories.map((path) => historyOf(git, path, '--reflog')).join())
    const lost = [...this.user.written].filter(
      ([token, { mayBeUnreachable }]) =>
        !found.includes(token) && !(mayBeUnreachable && inReflogs().includes(token)),
    )
    expect(
      lost.map(([token, { where }]) => `${token} ${where}`),
      'lost',
    ).toEqual([])
  }

  private expectOnlyPassedTreesLanded() {
    const moves = this.git(this.main, [
      '--no-replace-objects',
      'log',
      '--walk-reflogs',
      '--format=%H %T',
      'main',
      '--',
    ])!
    const untested = moves
      .trim()
      .split('\n')
      .map((line) => line.split(' '))
      .filter(
        ([commit, tree]) => !this.user.ownBaseCommits.has(commit) && !textOf(this.passedTrees).includes(tree),
      )
    expect(untested, 'landed without passing').toEqual([])
  }
}
