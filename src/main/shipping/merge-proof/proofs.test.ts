import { execFileSync } from 'node:child_process'
import { chmodSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Checkout, createRepository } from '../../../../test/support/repository.ts'
import { createGit } from '../../../../test/support/git.ts'
import { Proofs } from './proofs.ts'

const numbered = (prefix: string) =>
  Array.from({ length: 40 }, (_, index) => `${prefix}${index + 1}\n`).join('')

/** A history of two branches, `main` and `topic`, told step by step. */
class History extends Checkout {
  private steps = 0
  private current = 'main'

  constructor() {
    super(createRepository({ a: numbered('a'), b: numbered('b'), 'run.sh': 'true\n', picture: 'v0\0' }).path)
    this.git('branch', 'topic')
  }

  on(branch: string) {
    if (branch !== this.current) this.git('checkout', '-q', (this.current = branch))
    return this
  }
  do(...args: string[]) {
    this.git(...args)
    return this
  }
  save(files = {}) {
    this.commit(files, `Step ${++this.steps}`)
    return this
  }
  set(file: string, line: number, text: string) {
    return this.write({
      [file]: this.read(file)
        .split('\n')
        .with(line - 1, text)
        .join('\n'),
    })
  }
  edit(file: string, line: number, text: string) {
    return this.set(file, line, text).save()
  }
  /** Two commits on the branch: an edit, then another with a new file. */
  work() {
    return this.on('topic').edit('a', 10, 'mine').write({ added: 'added\n' }).edit('a', 20, 'mine too')
  }
  drift() {
    return this.on('main').save({ unrelated: `${this.steps}\n` })
  }
  /** The base changes the very line that the branch did. */
  rework() {
    return this.on('main').edit('a', 10, `reworked ${this.steps}`)
  }
  squash() {
    return this.on('main').do('merge', '-q', '--squash', 'topic').save()
  }
  rebaseMerge() {
    return this.on('main').do('cherry-pick', 'main..topic')
  }
  merge() {
    return this.on('main').do('merge', '-q', '--no-ff', '--no-edit', 'topic')
  }
  sync() {
    return this.on('topic').do('merge', '-q', '--no-ff', '--no-edit', 'main')
  }
  revert(...commits: string[]) {
    return this.do('revert', '--no-edit', ...commits)
  }
  /** Starts the branch again from the base as it is now. */
  restart() {
    return this.do('branch', '-f', 'topic', 'main')
  }
  executable() {
    chmodSync(join(this.path, 'run.sh'), 0o755)
    return this.save()
  }
  submodule(digit: string) {
    mkdirSync(join(this.path, 'dep'), { recursive: true })
    return this.do('update-index', '--add', '--cacheinfo', `160000,${digit.repeat(40)},dep`).do(
      'commit',
      '-qm',
      `Step ${++this.steps}`,
    )
  }
  manyCommits(count: number) {
    const commit = (index: number) =>
      `commit refs/heads/main\ncommitter T <t@example.invalid> ${2e9 + index} +0000\ndata 0\n${index ? '' : 'from refs/heads/main^0\n'}M 644 inline unrelated\ndata <<E\n${index}\nE\n`
    execFileSync('git', ['fast-import', '--quiet'], {
      cwd: this.path,
      input: Array.from({ length: count }, (_, index) => commit(index)).join(''),
    })
    return this
  }

  /** Each changes the last line of a file that the branch has changed too. */
  busyWith(file: string, count: number) {
    const text = this.git('show', `main:${file}`).split('\n')
    const commit = (index: number) =>
      `commit refs/heads/main\ncommitter T <t@example.invalid> ${2e9 + index} +0000\ndata 0\n${index ? '' : 'from refs/heads/main^0\n'}M 644 inline ${file}\ndata <<E\n${text.with(-1, String(index)).join('\n')}\nE\n`
    const input = Array.from({ length: count }, (_, index) => commit(index)).join('')
    execFileSync('git', ['fast-import', '--quiet'], { cwd: this.path, input })
    return this
  }

  async verdict() {
    const proofs = new Proofs({ git: createGit(), projects: null! })
    const [tip, base] = this.git('rev-parse', 'refs/heads/topic', 'refs/heads/main').split('\n')
    return (await proofs.against(join(this.path, '.git'), tip, { name: 'main', tip: base })).verdict
  }
}

const TWINS = '1\n2\n3\n4\noff\n5\n6\n7\n8\n'

const HELD: Record<string, (h: History) => History> = {
  'no commits': (h) => h,
  'no commits, and the base moved': (h) => h.drift(),
  'a fast-forward': (h) => h.work().on('main').do('merge', '-q', '--ff-only', 'topic'),
  'a merge commit': (h) => h.work().drift().merge(),
  'a rebase merge': (h) => h.work().drift().rebaseMerge(),
  'a rebase merge, later reworked': (h) => h.work().drift().rebaseMerge().rework(),
  'a squash': (h) => h.work().squash(),
  'a squash on a moving base': (h) => h.work().drift().squash().drift(),
  'a squash, later reworked': (h) => h.work().drift().squash().rework(),
  'a squash whose file was later renamed': (h) => h.work().squash().do('mv', 'added', 'moved').save(),
  'a squash whose file was later deleted': (h) =>
    h.on('topic').edit('a', 10, 'mine').squash().do('rm', '-q', 'a').save(),
  'a squash with a tweak': (h) =>
    h.work().on('main').do('merge', '-q', '--squash', 'topic').edit('a', 30, 'tweak').rework(),
  'a squash without a scratch file that came and went': (h) =>
    h.work().save({ scratch: 'x' }).do('rm', '-q', 'scratch').save().drift().squash(),
  'synced, then squashed': (h) => h.work().drift().sync().edit('b', 5, 'more').drift().squash(),
  'synced, squashed and reworked': (h) =>
    h.work().drift().sync().drift().squash().rework().save({ unrelated: 'reset' }),
  'squashed, then synced': (h) => h.work().squash().drift().sync().drift(),
  'nothing but syncs': (h) => h.drift().sync().drift(),
  'squashed whitespace': (h) => h.on('topic').edit('a', 10, '  a10').drift().squash(),
  'a squashed mode': (h) => h.on('topic').executable().drift().squash(),
  'a squashed binary': (h) => h.on('topic').save({ picture: 'v1\0' }).drift().squash(),
  'a squashed deletion': (h) => h.on('topic').do('rm', '-q', 'b').save().drift().squash(),
  'a squashed submodule bump': (h) =>
    h.submodule('1').restart().on('topic').submodule('2').on('main').submodule('2').submodule('3'),
  'an empty commit': (h) => h.on('topic').save().drift(),
  'a reworked squash 600 commits back': (h) => h.work().squash().rework().manyCommits(600),
}

const NOT_HELD: typeof HELD = {
  'a commit after a merge': (h) => h.work().drift().merge().on('topic').edit('b', 5, 'late'),
  unmerged: (h) => h.work().drift(),
  'unmerged and conflicting': (h) => h.work().rework(),
  'half a rebase merge': (h) => h.work().drift().do('cherry-pick', 'topic~1'),
  'a revert after a rebase merge': (h) => h.work().drift().rebaseMerge().on('topic').revert('HEAD'),
  'a commit after a squash': (h) => h.work().squash().on('topic').edit('b', 5, 'late'),
  'an amend after a squash': (h) =>
    h.work().squash().on('topic').write({ added: 'newer\n' }).do('commit', '-qa', '--amend', '--no-edit'),
  'a deletion after a squash': (h) => h.work().squash().on('topic').do('rm', '-q', 'added').save(),
  'all undone after a squash': (h) => h.work().squash().on('topic').revert('HEAD', 'HEAD~1'),
  'a reverted squash': (h) => h.work().squash().revert('HEAD'),
  'a reverted squash, later reworked': (h) => h.work().squash().revert('HEAD').rework(),
  'a squash into another branch': (h) =>
    h.work().do('checkout', '-qb', 'release', 'main').do('merge', '-q', '--squash', 'topic').save().drift(),
  'the same line with other indentation': (h) =>
    h
      .save({ py: 'if x:\n  a()\n' })
      .restart()
      .on('topic')
      .save({ py: 'if x:\n  a()\n  b()\n' })
      .on('main')
      .save({ py: 'if x:\n  a()\nb()\n' }),
  'unmerged whitespace': (h) => h.on('topic').edit('a', 10, '  a10').drift(),
  'the same patch in another place': (h) =>
    h
      .save({ twins: `${TWINS}gap\n${TWINS}` })
      .restart()
      .on('topic')
      .edit('twins', 5, 'on')
      .on('main')
      .edit('twins', 15, 'on')
      .edit('twins', 5, 'auto'),
  'an unmerged mode': (h) => h.on('topic').executable().drift(),
  'another binary': (h) => h.on('topic').save({ picture: 'v1\0' }).on('main').save({ picture: 'v2\0' }),
  'an unmerged deletion': (h) => h.on('topic').do('rm', '-q', 'b').save().drift(),
  'a merge driver that drops the change': (h) =>
    h
      .save({ '.gitattributes': 'a merge=ours\n' })
      .restart()
      .do('config', 'merge.ours.driver', 'true')
      .on('topic')
      .edit('a', 10, 'mine')
      .on('main')
      .edit('a', 30, 'theirs'),
  'a tag with the branch’s name': (h) => h.work().do('tag', 'topic', 'main').drift(),
  'work added and removed again': (h) =>
    h.on('topic').save({ idea: 'x' }).do('rm', '-q', 'idea').save().drift(),
  // Held in truth, but only the forge can say so.
  'a conflict resolved inside the squash': (h) =>
    h.work().rework().do('checkout', 'topic', '--', '.').edit('a', 10, 'both'),
  'a suggestion applied before the squash': (h) =>
    h
      .work()
      .do('checkout', '-qb', 'pr')
      .edit('a', 10, 'polished')
      .on('main')
      .do('merge', '-q', '--squash', 'pr')
      .save(),
}

test.each(Object.keys(HELD))('held: %s', async (name) =>
  expect(await HELD[name](new History()).verdict()).toBe('held'),
)
test.each(Object.keys(NOT_HELD))('not held: %s', async (name) =>
  expect(await NOT_HELD[name](new History()).verdict()).toBe('not-held'),
)

test('a busy file does not spend the budget of a branch with many commits', async () => {
  const h = new History().on('topic')
  for (let step = 0; step < 20; step++) h.edit('a', 10, `mine ${step}`)
  expect(await h.squash().rework().busyWith('a', 60).verdict()).toBe('held')
})

test('a step that the base took back is seen in the middle of a busy file’s history', async () => {
  const h = new History().on('topic').edit('a', 10, 'first try').edit('a', 10, 'second try').squash()
  const busy = (...lines: string[]) => lines.forEach((line) => h.edit('a', 30, line))
  h.edit('a', 10, 'reworked')
  busy('one', 'two')
  h.edit('a', 10, 'first try').edit('a', 10, 'reworked')
  busy('three', 'four')
  expect(await h.verdict()).toBe('not-held')
})

test('an unrelated history is unknown', async () => {
  expect(
    await new History()
      .do('checkout', '-q', '--orphan', 'lone')
      .do('rm', '-qrf', '.')
      .save({ x: 'x' })
      .do('branch', '-M', 'topic')
      .verdict(),
  ).toBe('unknown')
})

test('no random history is held unless the base once had every line as the branch has it now', async () => {
  const spot = fc.tuple(fc.constantFrom('a', 'b'), fc.constantFrom(5, 15, 25))
  const step = fc.tuple(
    fc.constantFrom('edit', 'edit', 'undo', 'base edit', 'squash', 'squash', 'sync'),
    spot,
  )
  const verdicts = new Set()
  const property = fc.asyncProperty(fc.array(step, { minLength: 3, maxLength: 7 }), async (steps) => {
    const h = new History()
    /** What the branch has written at each spot since it last landed. */
    const waiting = new Map<string, string>()
    for (const [index, [kind, [file, line]]] of steps.entries()) {
      try {
        if (kind === 'edit' || kind === 'undo') {
          const text = kind === 'edit' ? `topic ${index}` : `${file}${line}`
          if (h.on('topic').read(file).split('\n')[line - 1] === text) continue
          h.edit(file, line, text)
          waiting.set(`${file}:${line}`, text)
        } else if (kind === 'base edit') h.on('main').edit(file, line, `base ${index}`)
        else if (kind === 'sync') h.sync()
        else h.squash()
      } catch {
        h.git('reset', '-q', '--hard')
      }
      const baseHas = ([at, text]) =>
        h.git('show', `main:${at[0]}`).split('\n')[Number(at.slice(2)) - 1] === text
      // A sync may overwrite what the branch wrote; then that is no longer the branch's to lose.
      if (kind === 'squash' || kind === 'sync')
        for (const entry of waiting)
          if (baseHas(entry) || !h.git('show', `topic:${entry[0][0]}`).split('\n').includes(entry[1]))
            waiting.delete(entry[0])
    }
    const unlanded = [...waiting].filter(
      ([at, text]) =>
        h.git('show', `main:${at[0]}`).split('\n')[Number(at.slice(2)) - 1] !== text &&
        text.startsWith('topic'),
    )
    const undone = [...waiting].filter(
      ([at, text]) =>
        !text.startsWith('topic') &&
        h.git('show', `main:${at[0]}`).split('\n')[Number(at.slice(2)) - 1].startsWith('topic'),
    )
    const verdict = await h.verdict()
    verdicts.add(verdict)
    if (unlanded.length + undone.length > 0) expect(verdict).not.toBe('held')
  })
  await fc.assert(property, { seed: 6, numRuns: 40 })
  expect(verdicts).toEqual(new Set(['held', 'not-held']))
})
