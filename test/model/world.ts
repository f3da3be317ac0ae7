// One project through one sequence, and the promise that must hold at its end.
import { existsSync, mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from 'vitest'
import { decodeNames } from '../../src/main/platform/system/file-names.ts'
import type { Output } from '../../src/shared/contract.ts'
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
  /** The second repository, if there is one. */
  private readonly partner: string | null
  private readonly worktreeFolder: string
  private projectIds: string[] = []
  private branches = 0
  private doing = ''
  /** What each discard took away, which its undo must bring back. */
  private readonly discarded = new Map<string, [string, Write][]>()

  constructor(
    machine: Machine,
    program: string,
    initFlags: string[],
    { hasSubmodule, hasSetup, elsewhere, hasPartner }: Sequence,
  ) {
    const name = `p${++worlds}`
    this.machine = machine
    this.call = machine.spinney.call
    this.git = gitAs(program, machine.env)
    this.folders = [join(machine.disk, name), join(machine.outside, name)]
    this.main = join(this.folders[0], 'shop')
    this.passedTrees = join(this.folders[1], 'passed')
    this.partner = hasPartner ? join(this.folders[0], 'web') : null
    this.worktreeFolder = join(this.folders[elsewhere ? 1 : 0], 'worktrees')
    // In a task with both, each also notes the two trees that it found side by side.
    const notePair = `if [ -d ../shop ] && [ -d ../web ]; then echo $(git -C ../shop rev-parse 'HEAD^{tree}') $(git -C ../web rev-parse 'HEAD^{tree}') >> ${this.passedTrees}; fi`
    const setup = {
      include: ['.env'],
      setup: hasSetup ? ['echo made > made.local'] : [],
      checks: [
        `test ! -e broken && git rev-parse 'HEAD^{tree}' >> ${this.passedTrees}`,
        ...(hasPartner ? [notePair] : []),
      ],
      worktreeDir: this.worktreeFolder,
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
    if (!this.partner) return
    repository(this.partner, { ...START, '.env': 'B=1\n', '.spinney/worktree.json': JSON.stringify(setup) })
    this.git(this.partner, ['config', 'filter.results.clean', "sed '/^result /d'"])
    expect(this.git(this.partner, ['commit', '-qm', 'Start'])).toBe('')
    this.user.ownBaseCommits.add(this.git(this.partner, ['rev-parse', 'main'])!.trim())
  }

  async run({ creation, steps }: Sequence) {
    const { call } = this
    await call('settings.update', { worktreeFolder: this.worktreeFolder })
    for (const path of this.mains) {
      const { id: projectId } = await call('projects.add', { path })
      await call('setup.trust', { projectId, digest: (await call('setup.show', { projectId })).digest })
      this.projectIds.push(projectId)
    }
    this.projectId = this.projectIds[0]
    try {
      await this.take({ do: 'create', fault: creation })
      for (const step of steps) await this.take(step)
      await this.restoreAll()
      await this.expectNothingLost()
      for (const main of this.mains) this.expectOnlyPassedTreesLanded(main)
    } finally {
      await this.untilQuiet()
      for (const projectId of this.projectIds) await call('projects.remove', { projectId })
      const kept = ['kept-files', 'replaced-files'].map((name) => join(this.machine.spinney.home, name))
      for (const folder of [...this.folders, ...kept]) rmSync(folder, { recursive: true, force: true })
    }
  }

  private get mains() {
    return this.partner ? [this.main, this.partner] : [this.main]
  }

  /** As the user sees them, whether or not a host runs. */
  private checkouts() {
    const listing = this.mains.map((main) => this.git(main, ['worktree', 'list', '--porcelain'])).join('\n')
    return [...listing.matchAll(/^worktree (.*\/worktrees\/(?:shop-web-task\/)?topic-.*)$/gm)]
      .map(([, path]) => path)
      .filter((path) => existsSync(join(path, '.git')))
  }

  /** A landing that waits for the user's uncommitted files would wait for ever. */
  private async untilQuiet() {
    const { call } = this
    const running = async () => {
      for (const { state, worktreeId } of await this.inEachProject('landing.list'))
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

  private async inEachProject<Name extends 'landing.list' | 'worktrees.list' | 'trash.list'>(method: Name) {
    const lists = this.projectIds.map((projectId) => this.call(method, { projectId } as never))
    return (await Promise.all(lists)).flat() as Output<Name>
  }

  private async take(step: Step) {
    const { call, user, projectId } = this
    tally('steps')
    this.doing = step.do
    const pick = <Item>(items: Item[]): Item | undefined => items['at' in step ? step.at % items.length : 0]
    if (step.do === 'edit-main') return user.editMain(step.file, step.commit)
    if (step.do === 'edit-everywhere') {
      const picked = pick(this.checkouts())
      const isBeside = (path: string) => picked?.includes('-task/') && dirname(path) === dirname(picked)
      for (const checkout of this.checkouts().filter((path) => path === picked || isBeside(path)))
        for (const file of step.files) user.edit(checkout, file)
      return
    }
    if (step.do === 'edit' || (step.do === 'user' && step.act !== 'draft')) {
      const checkout = pick(this.checkouts())
      if (!checkout) return
      if (step.do === 'edit') for (const file of step.files) user.edit(checkout, file)
      else if (step.act !== 'draft') user.act(step.act, checkout)
      return
    }

    await this.untilQuiet()
    await this.expectJointLandingsTrue()
    if (step.do === 'restore' || step.do === 'empty-trash') {
      const entry = pick(await call('trash.list', { projectId }))
      if (entry && step.do === 'restore') await this.attempt(step.fault, () => call('trash.restore', entry))
      else if (entry) await this.dropForGood(entry)
      return
    }
    const worktree = pick((await call('worktrees.list', { projectId })).filter(({ isMain }) => !isMain))
    if (step.do === 'create' || !worktree) {
      this.doing = 'create'
      const request = {
        projectId,
        branch: `topic-${++this.branches}`,
        agent: 'none',
        with: this.branches % 2 === 1 ? this.projectIds.slice(1).map((id) => ({ projectId: id })) : [],
      }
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
    if (step.do === 'commit') user.stagesAll(path)
    if (step.do === 'update' || step.do === 'land')
      for (const each of worktree.members ?? [worktree]) user.stagesAll(each.path)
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
    else if (step.do === 'join' && this.partner) {
      await attempt(() => call('members.add', { worktreeId, project: this.projectIds[1] }))
      // It has moved, and left a link.
      for (const write of user.written.values())
        if (write.checkout === path && existsSync(path)) write.checkout = realpathSync(path)
    } else if (step.do === 'remove')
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
    const describe = (entry: { id: string }) =>
      JSON.parse(textOf(join(this.machine.spinney.home, 'trash', entry.id, 'entry.json')))
    const folder = describe({ id }).member?.folder
    const listedWith = (await this.inEachProject('trash.list')).filter(
      (entry) => entry.id === id || (folder && describe(entry).member?.folder === folder),
    )
    for (const { worktree, project } of listedWith.map(describe)) {
      const onBranch = worktree.branch ? tokensIn(historyOf(this.git, project.path, worktree.head)) : []
      for (const [token, { checkout }] of this.user.written)
        if (checkout === worktree.path && !onBranch.includes(token)) this.user.written.delete(token)
    }
    await this.call('trash.drop', { id })
  }

  private async restoreAll() {
    await this.untilQuiet()
    await this.expectJointLandingsTrue()
    for (const [index, projectId] of this.projectIds.entries()) {
      const entries = await this.call('trash.list', { projectId })
      if (entries.length > 0)
        for (const main of this.mains.slice(index)) this.git(main, ['gc', '-q', '--prune=now'])
      for (const entry of entries) await this.call('trash.restore', entry)
    }
    await this.untilQuiet()
  }

  private async expectNothingLost() {
    const { git } = this
    const checkouts = [...this.mains, ...this.checkouts()]
    const repositories = checkouts
      .flatMap((path) => [path, join(path, 'lib')])
      .filter((path) => existsSync(join(path, '.git')))
    const kept = ['kept-files', 'replaced-files'].map((name) => join(this.machine.spinney.home, name))
    const [views, known] = [await this.call('views.all', {}), await this.inEachProject('worktrees.list')]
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

  /** A member is said to have landed exactly if its base holds it, and two that landed were tested side by side. */
  private async expectJointLandingsTrue() {
    for (const { members = [], state, detail, passedAsLanded } of await this.inEachProject('landing.list')) {
      const through = members.filter(({ result }) => result === 'landed')
      const trees = through.map(({ projectId, commit }) => {
        const main = this.mains[this.projectIds.indexOf(projectId)]
        expect(
          this.git(main, ['--no-replace-objects', 'merge-base', '--is-ancestor', commit!, 'main']),
          detail,
        ).toBe('')
        return this.git(main, ['--no-replace-objects', 'rev-parse', `${commit}^{tree}`])!.trim()
      })
      if (through.length > 0 && state !== 'landed') expect(detail).toMatch(/^Landed: /)
      if (through.length === 2 && passedAsLanded && this.user.ownBaseCommits.size === 2)
        expect(textOf(this.passedTrees)).toContain(trees.join(' '))
      if (through.length > 0) tally(`joint landings seen with ${through.length} through`)
    }
  }

  private expectOnlyPassedTreesLanded(main: string) {
    const moves = this.git(main, [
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
