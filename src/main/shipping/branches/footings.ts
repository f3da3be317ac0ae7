// Which of a branch's commits are not its own, although its base lacks them: those of a parent that has landed or was
// rewritten, and its own earlier ones that were squashed into the base. Leaving a commit out by mistake loses work,
// so each needs evidence.
import { z } from 'zod'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { isLongLived, parentOf } from '../../../shared/stacks.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import { branchOf, type Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { changedPaths, HEADS, isAncestor, mergeBase, type Base } from '../../platform/git/index.ts'
import { encode, type RecordFormat } from '../../platform/store/index.ts'
import type { Proofs } from '../merge-proof/index.ts'
import { beforeOwnWork, lastCopyOfParent, wasHandedDown } from './branch-history.ts'
import { notTakenOut } from './stand-ins.ts'

type Deps = Pick<Foundations, 'git' | 'store'> & { projects: Projects; worktrees: Worktrees; proofs: Proofs }

const Former = z.object({
  /** The commits of its former bases that it was built on. */
  below: z.array(z.string()),
  formerBase: z.string(),
})
const Footing = Former.extend({
  /** While the user's change of base is paused: the branch's tip and its footing from before. */
  undo: z.object({ head: z.string(), footing: Former.nullable() }).optional(),
})
type Footing = z.infer<typeof Footing>
const RECORD: RecordFormat<Footing> = { what: 'what a branch was built on', schema: Footing }

/** Of a branch's commits, newest first, that are each tried as the one that was squashed. */
const MOST_TRIED = 30

export class Footings {
  private readonly deps: Deps
  private readonly starts = new Map<string, { state: string; start: string | null }>()

  constructor(deps: Deps) {
    this.deps = deps
    deps.worktrees.forgotten.on(({ id }) => this.starts.delete(id))
  }

  stored(worktreeId: string): Footing | undefined {
    return this.deps.store.records(RECORD, 'SELECT record FROM footings WHERE worktreeId = ?', worktreeId)[0]
  }

  /** Gives it another base, and remembers what it has of the old one. */
  async changeBase(worktree: Worktree, head: string, old: Base, next: Base, mayUndo = false): Promise<void> {
    const before = this.stored(worktree.id)
    const [{ git }, cwd] = [this.deps, this.folderOf(worktree)]
    const shared = await mergeBase(git, cwd, head, old.tip)
    const isStacked = old.local !== null && !isLongLived(old.name)
    const copy = isStacked ? await lastCopyOfParent(git, cwd, old, head, next.tip) : null
    const found = [
      copy ? await this.withoutOwnWork(worktree, copy, next) : [],
      shared ? await this.withoutOwnWork(worktree, shared, next) : [],
      await this.rewritten(worktree, head, old),
      before?.below ?? [],
    ]
    const undo = mayUndo ? { head, footing: before ? Former.parse(before) : null } : undefined
    this.save(worktree.id, next.name, { below: [...new Set(found.flat())], formerBase: old.name, undo })
  }

  /** The user's change of base is under way or paused, and may yet be given up. */
  isChangingBase({ id, head, rebasing }: Worktree): boolean {
    const undo = this.stored(id)?.undo
    return undo !== undefined && (undo.head === head || rebasing !== undefined)
  }

  /** The commits have moved, or had no need to. */
  settleBaseChange({ id, base }: Worktree): void {
    const footing = this.stored(id)
    if (footing?.undo) this.save(id, base, Former.parse(footing))
  }

  /** Goes back to the former base, if the branch is still at the commit from which the change began. */
  undoBaseChange(worktreeId: string, head: string): void {
    const footing = this.stored(worktreeId)
    if (footing?.undo?.head === head) this.save(worktreeId, footing.formerBase, footing.undo.footing)
  }

  /** The commits of other branches that it still sits on, although its base has left them. */
  async leftBehind(worktree: Worktree, head: string, base: Base): Promise<string[]> {
    const { git } = this.deps
    const cwd = this.folderOf(worktree)
    const found = await this.rewritten(worktree, head, base)
    for (const commit of this.stored(worktree.id)?.below ?? []) {
      // It may have been pruned since the branch moved off it.
      const isUnder = (tip: string): Promise<boolean> => isAncestor(git, cwd, commit, tip).catch(() => false)
      if ((await isUnder(head)) && !(await isUnder(base.tip))) found.push(commit)
    }
    return notTakenOut(git, cwd, found, head, base.tip)
  }

  /** `leftBehind`, and the newest of its own commits that the base is proven to hold. That may be `head`. */
  async below(worktree: Worktree, head: string, base: Base): Promise<string[]> {
    const others = await this.leftBehind(worktree, head, base)
    const own = await this.squashed(worktree, head, base)
    return [...others, ...(await notTakenOut(this.deps.git, this.folderOf(worktree), own, head, base.tip))]
  }

  /** Where its own work begins, if that is not where it left the base. Null for a branch that is merged whole. */
  async startOf(worktree: Worktree, head: string, base: Base): Promise<string | null> {
    const state = [head, base.tip, ...(this.stored(worktree.id)?.below ?? [])].join()
    const known = this.starts.get(worktree.id)
    if (known?.state === state) return known.start
    const below = await this.below(worktree, head, base)
    const newest = ['rev-list', '-1', '--topo-order', ...below, '--']
    const start =
      below.length === 0 || below.includes(head)
        ? null
        : await this.deps.git.text(this.folderOf(worktree), newest)
    this.starts.set(worktree.id, { state, start })
    return start
  }

  /** What it had pushed, if the remote branch has since been rebased and is proven to hold all of that. */
  async rewrittenOnRemote(worktree: Worktree, head: string, tracking: string): Promise<string[]> {
    const { git, proofs } = this.deps
    const cwd = this.folderOf(worktree)
    const point = await git.text(cwd, ['merge-base', '--fork-point', tracking, head], { expect: [1, 128] })
    if (!point) return []
    const remote = { name: tracking, tip: await git.text(cwd, ['rev-parse', tracking]) }
    return (await proofs.against(cwd, point, remote)).how === 'rewritten' ? [point] : []
  }

  /** A parent's reflog shows the commits that it had before it was amended or rebased. */
  private async rewritten(worktree: Worktree, head: string, base: Base): Promise<string[]> {
    const { git, worktrees } = this.deps
    if (!base.local || !worktree.branch || !parentOf(worktree, worktrees.known(worktree.projectId))) return []
    const cwd = this.folderOf(worktree)
    const point = await git.text(cwd, ['merge-base', '--fork-point', HEADS + base.name, head], {
      expect: [1, 128],
    })
    if (!point || (await isAncestor(git, cwd, point, base.tip))) return []
    const names = { parent: base.name, child: worktree.branch }
    if ((await wasHandedDown(git, cwd, names, point)) && !(await this.isHeld(worktree, point, base)))
      return []
    const [commit] = await this.withoutOwnWork(worktree, point, base)
    return commit && !(await isAncestor(git, cwd, commit, base.tip)) ? [commit] : []
  }

  private async isHeld({ projectId }: Worktree, commit: string, base: Base): Promise<boolean> {
    return (await this.deps.proofs.of(projectId, commit, base)).verdict === 'held'
  }

  /** The branch's own work is left behind only where the base is proven to hold it. */
  private async withoutOwnWork(worktree: Worktree, commit: string, base: Base): Promise<string[]> {
    const earlier = await beforeOwnWork(
      this.deps.git,
      this.folderOf(worktree),
      branchOf(worktree),
      commit,
      base.tip,
    )
    if (earlier === commit || (await this.isHeld(worktree, commit, base))) return [commit]
    return earlier ? [earlier] : []
  }

  private async squashed(worktree: Worktree, head: string, base: Base): Promise<string[]> {
    const { git, proofs } = this.deps
    const cwd = this.folderOf(worktree)
    const fork = await mergeBase(git, cwd, head, base.tip)
    if (!fork || fork === head || fork === base.tip) return []
    const inBase = new Set((await changedPaths(git, cwd, fork, base.tip)).map(({ path }) => path))
    const log = [
      'log',
      '-z',
      '--first-parent',
      '--reverse',
      '--name-only',
      '--no-renames',
      '--no-show-signature',
    ]
    const fields = await git.fields(cwd, [...log, '--format=/%H', head, `^${base.tip}`, '--'])
    // Only a commit that changed a file which the base changed too can end what the base took in.
    const candidates: string[] = []
    const commits = fields
      .join('\0')
      .split(/(?:^|\0)\/(?=\w+(?:\0|$))/)
      .slice(1)
    for (const [commit = '', ...paths] of commits.map((each) => each.replace('\0\n', '\0').split('\0')))
      if (paths.some((path) => inBase.has(path))) candidates.unshift(commit)
    for (const commit of candidates.slice(0, MOST_TRIED)) {
      const { how } = await proofs.of(worktree.projectId, commit, base)
      if (how === 'rewritten' || how === 'forge') return [commit]
    }
    return []
  }

  private save(worktreeId: string, base: string, footing: Footing | null): void {
    const { store, worktrees } = this.deps
    store.transaction(() => {
      if (footing) store.run('REPLACE INTO footings VALUES (?, ?)', worktreeId, encode(RECORD, footing))
      else store.run('DELETE FROM footings WHERE worktreeId = ?', worktreeId)
      worktrees.update(worktreeId, { base })
    })
  }

  private folderOf({ projectId }: Worktree): string {
    return this.deps.projects.get(projectId).commonDir
  }
}
