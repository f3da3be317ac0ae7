// A repository joins a task that has begun.
import { mkdirSync, renameSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf, SpinneyError } from '../../../shared/errors.ts'
import { naming } from '../../../shared/members.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import type { NewMember, Worktree } from '../../../shared/methods/worktrees.ts'
import { refuseAlikeNames, tidyFolder } from '../../checkouts/bundles/index.ts'
import {
  branchOf,
  nextPosition,
  present,
  refuseUntrustedFork,
  saveMember,
} from '../../checkouts/worktrees/index.ts'
import { gitDirOf, relinkWorktree } from '../../platform/git/index.ts'
import { isTaken } from '../../platform/system/index.ts'
import { chooseBundleFolder, requestIn, stackedBase } from './bundles.ts'
import { make, planWorktree, register, type MakingDeps } from './making.ts'
import { chooseBranch } from './plan.ts'
import type { OnChange } from './preparations.ts'

/** Moves a worktree that was a task by itself into a bundle's folder. A link keeps its old path working. */
async function gather(deps: MakingDeps, worktreeId: string, newcomer: Project): Promise<void> {
  const { git, store, gate, projects, worktrees } = deps
  await gate.fill(worktreeId, ({ worktree }) =>
    worktrees.holding(worktreeId, async () => {
      if (worktree.members) return
      const project = projects.get(worktree.projectId)
      const folder = chooseBundleFolder(deps, [project, newcomer], branchOf(worktree))
      const [from, to, gitDir] = [worktree.path, join(folder, project.name), gitDirOf(worktree.path)]
      mkdirSync(folder, { recursive: true })
      try {
        renameSync(from, to)
      } catch (error) {
        tidyFolder(folder)
        throw new SpinneyError(
          'cannot-move',
          `${worktree.title} could not be moved to ${folder}, where ${newcomer.name} would lie beside it: ${messageOf(error)}`,
          'Close what runs in it and try again, or start a new task with both repositories.',
        )
      }
      // Nothing is awaited until Git and the row both know the new place.
      symlinkSync(to, from, 'junction')
      const relinked = relinkWorktree(git, { gitDir, path: to })
      store.transaction(() => {
        saveMember(store, {
          worktreeId,
          folder,
          name: project.name,
          position: 0,
          readOnly: false,
          formerPath: from,
        })
        worktrees.update(worktreeId, { path: to, managed: true })
      })
      await relinked
    }),
  )
}

/** Throws whatever keeps this project from joining the worktree's task. */
export function refuseJoining(
  { projects }: Pick<MakingDeps, 'projects'>,
  worktree: Worktree,
  project: Project,
): void {
  if (worktree.isMain)
    throw new SpinneyError(
      'main-checkout',
      'The main checkout takes no other repository.',
      'Start a new worktree with both.',
    )
  if (worktree.locked && !worktree.members)
    throw new SpinneyError(
      'worktree-locked',
      'It is locked, and would have to move.',
      'Run `git worktree unlock` on it first.',
    )
  if (worktree.preparation.state === 'preparing')
    throw new SpinneyError('not-ready', `${worktree.title} is being prepared.`, 'Wait for that.')
  refuseUntrustedFork(worktree)
  branchOf(worktree.members ? worktree : present(worktree))
  const members = worktree.members?.map(({ projectId: id, name }) => ({ id, name }))
  refuseAlikeNames([...(members ?? [projects.get(worktree.projectId)]), project])
}

export async function addMember(
  deps: MakingDeps,
  worktreeId: string,
  { projectId, readOnly }: NewMember,
  onChange: OnChange,
): Promise<Worktree> {
  const { store, projects, worktrees } = deps
  const project = projects.present(projectId)
  const before = await worktrees.fresh(worktreeId)
  refuseJoining(deps, before, project)
  const branch = branchOf(before)
  const request = {
    ...requestIn(projectId, { ...before, branch, carryChanges: false }),
    base: stackedBase(deps, before, projectId),
  }
  const planned = await naming(project.name, async () => {
    const plan = await planWorktree(deps, request)
    chooseBranch(request, plan.found.refs, worktrees.known(projectId))
    return plan
  })
  await gather(deps, worktreeId, project)

  // Nothing is awaited from here to the insert.
  const worktree = worktrees.get(worktreeId)
  refuseJoining(deps, worktree, project)
  const { folder = '' } = worktree
  const path = join(folder, project.name)
  if (isTaken(path))
    throw new SpinneyError('path-taken', `${path} is there already.`, 'Move it away, then try again.')
  const id = store.transaction(() => {
    const made = register(deps, planned, { request, branch, path }, {})
    saveMember(store, {
      worktreeId: made,
      folder,
      name: project.name,
      readOnly,
      position: nextPosition(store, folder),
    })
    return made
  })
  onChange(worktrees.get(id))
  return naming(project.name, () => make(deps, planned, { id, request, onChange }))
}
