import { onTestFinished } from 'vitest'
import type { Input } from '../../src/shared/contract.ts'
import { Checkout, createRepository } from './repository.ts'
import { Spinney } from './spinney.ts'

/** A Spinney that is stopped when the current test ends. */
export function startSpinney(env = process.env) {
  const spinney = new Spinney(env)
  onTestFinished(() => spinney.stop())
  return spinney
}

/** Adds a repository to a running Spinney, whose commands then run in it. */
export async function addProject(spinney: Spinney, repo: Checkout = createRepository()) {
  spinney.cwd = repo.path
  const { id: projectId } = await spinney.call('projects.add', { path: repo.path })

  async function trust() {
    const { digest } = await spinney.call('setup.show', { projectId })
    await spinney.call('setup.trust', { projectId, digest })
  }

  /** A ready worktree, with no agent unless one is named. */
  async function create(branch: string, more: Partial<Input<'creation.create'>> = {}) {
    const worktree = await spinney.call('creation.create', { projectId, branch, agent: 'none', ...more })
    return Object.assign(new Checkout(worktree.path), { worktreeId: worktree.id, worktree })
  }

  return { spinney, call: spinney.call, repo, projectId, trust, create }
}

/** A project in a Spinney of its own. */
export function startProject(repo?: Checkout) {
  return addProject(startSpinney(), repo)
}
