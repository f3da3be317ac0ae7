// Held means that deleting the branch loses nothing and leaves nothing waiting to land. A wrong "held" destroys
// work, so every doubt ends in "not-held" or "unknown".
//
// Ancestry misses squashes, patch ids ignore whitespace and position, and one merge at the tip is fooled by a
// branch that undid part of its work after the squash. So the branch is held only if some commit of the base is
// changed neither by merging the branch, nor by merging what the branch did since any one of its own commits.
import type { Proof } from '../../../shared/methods/cleanup.ts'
import { count } from '../../../shared/text.ts'
import {
  diffFiles,
  isAncestor,
  mergeBase,
  mergeOver,
  mergeTrees,
  privateCommit,
  treeOf,
  type Git,
  type MergedTree,
} from '../../platform/git/index.ts'
import type { Environment } from '../../platform/system/index.ts'

const MAX_MERGES = 1000

/** A repository that borrows the objects and has none of the user's settings, such as merge drivers. */
export interface Laboratory {
  git: Git
  cwd: string
  env: Environment
}

type Trial = { outcome: 'holds' | 'differs' | 'conflict' } | { outcome: 'only-adds'; files: string[] }

const lines = (text: string): string[] => text.split('\n').filter(Boolean)

export class Prover {
  private readonly lab: Laboratory
  private readonly base: { name: string; tip: string }
  private readonly stepBases = new Map<string, string>()
  private merges = 0

  constructor(lab: Laboratory, base: { name: string; tip: string }) {
    this.lab = lab
    this.base = base
  }

  async judge(tip: string): Promise<Proof> {
    const { git, cwd, env } = this.lab
    const { name } = this.base
    const fork = await mergeBase(git, cwd, tip, this.base.tip)
    if (fork === tip) return { verdict: 'held', reason: `${name} has all its commits`, how: 'ancestor' }
    if (!fork) return { verdict: 'unknown', reason: `It shares no history with ${name}` }

    const own = lines(await git.text(cwd, ['rev-list', '--parents', tip, `^${this.base.tip}`])).map((line) =>
      line.split(' '),
    )
    const notHeld: Proof = {
      verdict: 'not-held',
      reason: `${count(own.length, 'commit is', 'commits are')} not in ${name}`,
    }
    const touched = await this.touchedPaths(tip, fork)

    if ((await treeOf(git, cwd, tip)) === (await treeOf(git, cwd, fork))) {
      if (touched.size === 0) return { verdict: 'held', reason: 'Its commits change no file', how: 'empty' }
      const parents = own.find(([commit]) => commit === tip)?.slice(1) ?? []
      const outside = parents.filter((parent) => own.some(([commit]) => commit === parent))
      return parents.length > 1 && outside.length === 1 && outside[0] ? this.judge(outside[0]) : notHeld
    }

    const earlier = own.map(([commit = '']) => commit).filter((commit) => commit !== tip)
    const missing = new Set<string>()
    for await (const candidate of this.candidates(fork, touched)) {
      const trial = await this.tryCandidate(candidate, tip, fork, earlier)
      if (trial.outcome === 'differs') return notHeld
      if (trial.outcome === 'only-adds') for (const file of trial.files) missing.add(file)
      if (trial.outcome !== 'holds') continue
      if (missing.size > 0) {
        const renamed = await this.renames(candidate)
        if (![...missing].every((file) => renamed.has(file))) return notHeld
      }
      const landed = await git.text(cwd, ['log', '--first-parent', '-1', '--format=%h', '--stdin'], {
        env,
        input: this.limitTo(`${candidate}\n^${fork}`, touched),
      })
      return {
        verdict: 'held',
        reason: `Squashed or rebased into ${name}, as of ${landed || candidate.slice(0, 7)}`,
        how: 'rewritten',
      }
    }
    return notHeld
  }

  /** Every path that the branch's own commits touch, a merge's own edits included. */
  private async touchedPaths(tip: string, fork: string): Promise<Set<string>> {
    const { git, cwd, env } = this.lab
    const inCommits = await git.text(
      cwd,
      ['log', '-z', '--format=', '--name-only', '--no-renames', '-c', tip, `^${this.base.tip}`],
      { env },
    )
    const overall = await git.fields(
      cwd,
      ['diff-tree', '-r', '-z', '--name-only', '--no-renames', fork, tip],
      { env },
    )
    return new Set([...inCommits.split('\0'), ...overall].filter(Boolean))
  }

  private limitTo(revisions: string, paths: Set<string>): string {
    // A path with a newline cannot be given this way; with no limit, every commit is a candidate.
    const usable = [...paths].some((path) => /[\r\n]/.test(path)) ? [] : [...paths]
    return `${revisions}\n--\n${usable.map((path) => `:(literal)${path}\n`).join('')}`
  }

  /** Files that the base has renamed since a commit, from old name to new. */
  private async renames(since: string): Promise<Map<string, string>> {
    const changed = await diffFiles(this.lab.git, this.lab.cwd, [since, this.base.tip], this.lab.env)
    return new Map(changed.flatMap(({ oldPath, path }) => (oldPath ? [[oldPath, path]] : [])))
  }

  /** The base's tip, then its commits that touch the branch's paths, newest first. */
  private async *candidates(fork: string, touched: Set<string>): AsyncGenerator<string> {
    const { git, cwd, env } = this.lab
    yield this.base.tip
    const renamed = await this.renames(fork)
    const paths = new Set([...touched].flatMap((path) => [path, renamed.get(path) ?? path]))
    const input = this.limitTo(`${this.base.tip}\n^${fork}`, paths)
    yield* lines(await git.text(cwd, ['rev-list', '--first-parent', '--stdin'], { env, input })).filter(
      (commit) => commit !== this.base.tip,
    )
  }

  private async tryCandidate(
    candidate: string,
    tip: string,
    fork: string,
    earlier: string[],
  ): Promise<Trial> {
    const { git, cwd, env } = this.lab
    const tree = await treeOf(git, cwd, candidate)
    const whole = await this.counted(() => mergeTrees(git, cwd, candidate, tip, env))
    if (whole.clean && whole.tree !== tree) {
      const changes = await git.fields(
        cwd,
        ['diff-tree', '-r', '-z', '--name-status', '--no-renames', tree, whole.tree],
        { env },
      )
      const onlyAdds = changes.every((field, index) => index % 2 === 1 || field === 'A')
      return onlyAdds
        ? { outcome: 'only-adds', files: changes.filter((_field, index) => index % 2 === 1) }
        : { outcome: 'differs' }
    }
    let clean = whole.clean
    for (const commit of earlier) {
      const stepBase = await this.stepBase(fork, commit)
      const since = await this.counted(() => mergeOver(git, cwd, stepBase, [tree, `${tip}^{tree}`], env))
      if (since.clean && since.tree !== tree) return { outcome: 'differs' }
      clean &&= since.clean
    }
    return { outcome: clean ? 'holds' : 'conflict' }
  }

  /** One of the branch's commits, together with whatever the branch has taken in from the base since. */
  private async stepBase(fork: string, commit: string): Promise<string> {
    const { git, cwd, env } = this.lab
    const key = `${fork} ${commit}`
    const known = this.stepBases.get(key)
    if (known) return known
    const merged = (await isAncestor(git, cwd, fork, commit))
      ? null
      : await this.counted(() => mergeTrees(git, cwd, fork, commit, env))
    const stepBase = merged ? await privateCommit(git, cwd, merged.tree, [], env) : commit
    this.stepBases.set(key, stepBase)
    return stepBase
  }

  private counted(merge: () => Promise<MergedTree>): Promise<MergedTree> {
    if (++this.merges > MAX_MERGES) throw new Error(`no answer after ${MAX_MERGES} trial merges`)
    return merge()
  }
}
