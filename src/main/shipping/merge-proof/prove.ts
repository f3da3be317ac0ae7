// Held means that deleting the branch loses nothing and leaves nothing waiting to land. A wrong "held" destroys
// work, so every doubt ends in "not-held" or "unknown".
//
// Ancestry misses squashes, patch ids ignore whitespace and position, and one merge at the tip is fooled by a
// branch that undid part of its work after the squash. So the branch is held only if some commit of the base is
// changed neither by merging the branch, nor by merging what the branch did since any one of its own commits.
import type { Proof } from '../../../shared/methods/cleanup.ts'
import { count } from '../../../shared/text.ts'
import {
  changedPaths,
  diffFiles,
  isAncestor,
  mergeBase,
  mergeOver,
  mergeTrees,
  privateCommit,
  treeOf,
  type MergedTree,
} from '../../platform/git/index.ts'
import { withoutRepeats, type Clash } from './clashes.ts'
import type { Laboratory } from './laboratory.ts'

/** Of the merges from a branch's earlier commits. Each candidate's own merge is counted apart. */
const MAX_MERGES = 1000
const MAX_CANDIDATES = 3000

type Trial =
  | { outcome: 'differs' }
  | { outcome: 'only-adds'; files: string[] }
  | ({ outcome: 'holds' | 'conflict' } & Clash)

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
    if (await this.hasPathThatBaseNeverTouched(fork, tip)) return notHeld

    const missing = new Set<string>()
    const tried: Clash[] = []
    for await (const candidate of this.candidates(fork, touched)) {
      if (tried.length >= MAX_CANDIDATES)
        throw new Error(`no answer after ${MAX_CANDIDATES} commits of ${name}`)
      const trial = await this.mergeWhole(candidate, tip)
      if (trial.outcome === 'differs') return notHeld
      if (trial.outcome === 'only-adds') for (const file of trial.files) missing.add(file)
      else tried.push(trial)
      // The merges from earlier commits can only speak against it, so they wait until a candidate speaks for it.
      if (trial.outcome !== 'holds') continue
      const outcome = await this.mergeSteps(tried.splice(0), tip, fork, earlier)
      if (outcome === 'differs') return notHeld
      if (outcome === 'conflict') continue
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

  /** Then no commit of the base can hold the branch's change to it. */
  private async hasPathThatBaseNeverTouched(fork: string, tip: string): Promise<boolean> {
    const { git, cwd, env } = this.lab
    const changed = await this.pathsBetween(fork, tip)
    const input = this.limitTo(`${this.base.tip}\n^${fork}`, changed)
    const log = ['log', '-z', '--format=', '--name-only', '--no-renames', '--full-history', '-m', '--stdin']
    const inBase = new Set(await git.fields(cwd, log, { env, input }))
    return [...changed].some((path) => !inBase.has(path))
  }

  private async pathsBetween(from: string, to: string): Promise<Set<string>> {
    const { git, cwd, env } = this.lab
    return new Set((await changedPaths(git, cwd, from, to, env)).map(({ path }) => path))
  }

  private async mergeWhole(candidate: string, tip: string): Promise<Trial> {
    const { git, cwd, env } = this.lab
    const [tree, whole] = await Promise.all([
      treeOf(git, cwd, candidate),
      mergeTrees(git, cwd, candidate, tip, env),
    ])
    if (!whole.clean) return { outcome: 'conflict', tree, merged: whole.tree, conflicts: whole.conflicts }
    if (whole.tree === tree) return { outcome: 'holds', tree, merged: tree, conflicts: [] }
    const changes = await changedPaths(git, cwd, tree, whole.tree, env)
    return changes.every(({ kind }) => kind === 'A')
      ? { outcome: 'only-adds', files: changes.map(({ path }) => path) }
      : { outcome: 'differs' }
  }

  /**
   * Merges what the branch did since each earlier commit into each of `all`, of which the last is the one that may
   * hold it. In a busy file most of those merges are known to come out as another did, and are not made.
   */
  private async mergeSteps(
    all: Clash[],
    tip: string,
    fork: string,
    earlier: string[],
  ): Promise<'holds' | 'differs' | 'conflict'> {
    const { git, cwd, env } = this.lab
    if (earlier.length === 0) return 'holds'
    const tried = await withoutRepeats(this.lab, all)
    const sinceNewer = await Promise.all(
      tried.map(({ tree }, index) => changedPaths(git, cwd, tried[index - 1]?.tree ?? tree, tree, env)),
    )
    let clean = true
    for (const commit of earlier) {
      const stepBase = await this.stepBase(fork, commit)
      const [before, after] = await Promise.all([
        this.pathsBetween(fork, stepBase),
        this.pathsBetween(stepBase, tip),
      ])
      let isSettled = false
      for (const [index, { tree, conflicts }] of tried.entries()) {
        const isLast = index === tried.length - 1
        // A file that is added or deleted may be a rename, which can bear on any path.
        isSettled &&= (sinceNewer[index] ?? []).every(({ kind, path }) => kind === 'M' && !after.has(path))
        const conflictsAlike = conflicts.some((path) => after.has(path) && !before.has(path))
        if (!isLast && (isSettled || conflictsAlike)) continue
        const since = await this.counted(() => mergeOver(git, cwd, stepBase, [tree, `${tip}^{tree}`], env))
        if (since.clean && since.tree !== tree) return 'differs'
        isSettled = true
        if (isLast) clean &&= since.clean
      }
    }
    return clean ? 'holds' : 'conflict'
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
