import { messageOf } from '../../../shared/errors.ts'
import type { Proof } from '../../../shared/methods/cleanup.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import { HEADS, isAncestor, type Base, type Git } from '../../platform/git/index.ts'
import type { Store } from '../../platform/store/index.ts'
import { inLaboratory } from './laboratory.ts'
import { mergedPullsOf } from './merged-pulls.ts'
import { Prover } from './prove.ts'

type Deps = { git: Git; store: Store; projects: Pick<Projects, 'get'> }

const MAX_CACHED = 2000

/** Whether a base holds a branch's changes. */
export class Proofs {
  private readonly deps: Deps
  private readonly cache = new Map<string, Promise<Proof>>()

  constructor(deps: Deps) {
    this.deps = deps
  }

  /** Against one commit of the base, from local history alone. */
  against(commonDir: string, tip: string, base: { name: string; tip: string }): Promise<Proof> {
    const key = `${tip} ${base.tip} ${base.name}`
    const proof =
      this.cache.get(key) ??
      this.prove(commonDir, tip, base).catch((error: unknown): Proof => {
        this.cache.delete(key)
        return { verdict: 'unknown', reason: `It could not be checked: ${messageOf(error)}` }
      })
    this.cache.set(key, proof)
    if (this.cache.size > MAX_CACHED) this.cache.delete(this.cache.keys().next().value ?? '')
    return proof
  }

  /** Either the local base or its remote can prove a local branch held. */
  async of(projectId: string, tip: string, base: Base): Promise<Proof> {
    const proof = await this.withForge(projectId, tip, base)
    if (proof.verdict === 'held' || !base.diverged || !base.remote) return proof
    const remote = await this.withForge(projectId, tip, {
      name: `${base.remote.name}/${base.name}`,
      tip: base.remote.commit,
    })
    return remote.verdict === 'held' ? remote : proof
  }

  /** Held, and with work of its own: a branch that never had a commit is held too, but was not merged. */
  async isMerged(
    worktree: Pick<Worktree, 'projectId' | 'branch'>,
    tip: string,
    base: Base,
  ): Promise<boolean> {
    const { how } = await this.of(worktree.projectId, tip, base)
    if (how !== 'ancestor') return how === 'rewritten' || how === 'forge'
    if (worktree.branch === null) return false
    const { commonDir } = this.deps.projects.get(worktree.projectId)
    const history = await this.deps.git.text(
      commonDir,
      ['log', '--walk-reflogs', '--format=%gs', HEADS + worktree.branch, '--'],
      { expect: [128] },
    )
    // Newest first: a reset after the last commit threw that commit away.
    const last = /^(commit|cherry-pick|revert|am|reset)\b/m.exec(history)?.[1]
    return last !== undefined && last !== 'reset'
  }

  /**
   * Where history cannot tell, the forge's word counts: a pull request is merged, its merge commit is in the
   * base, and the tip is its head or an ancestor of that. A branch's name proves nothing.
   */
  private async withForge(
    projectId: string,
    tip: string,
    base: { name: string; tip: string },
  ): Promise<Proof> {
    const { git, store, projects } = this.deps
    const { commonDir } = projects.get(projectId)
    const proof = await this.against(commonDir, tip, base)
    const pulls = proof.verdict === 'held' ? [] : mergedPullsOf(store, projectId)
    if (pulls.length === 0) return proof
    const input = [...pulls.map(({ head }) => head), `^${base.tip}`, ''].join('\n')
    // One walk rules out nearly every branch. A head that was never fetched is passed over.
    if (!(await git.text(commonDir, ['rev-list', '--ignore-missing', '--stdin'], { input })).includes(tip))
      return proof
    const contains = (descendant: string, ancestor: string): Promise<boolean> =>
      isAncestor(git, commonDir, ancestor, descendant).catch(() => false)
    for (const { number, head, mergeCommit } of pulls) {
      if ((await contains(head, tip)) && (await contains(base.tip, mergeCommit)))
        return {
          verdict: 'held',
          reason: `It was merged into ${base.name} as pull request #${number}`,
          how: 'forge',
        }
    }
    return proof
  }

  private async prove(commonDir: string, tip: string, base: { name: string; tip: string }): Promise<Proof> {
    const { git } = this.deps
    if (await isAncestor(git, commonDir, tip, base.tip))
      return { verdict: 'held', reason: `${base.name} has all its commits`, how: 'ancestor' }
    return inLaboratory(git, commonDir, tip, (lab) => new Prover(lab, base).judge(tip))
  }
}
