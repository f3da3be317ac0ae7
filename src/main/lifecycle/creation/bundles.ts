// The members of a bundle are made side by side. Until all have their files, one that fails takes the others back
// with it. From then on each is kept, as a worktree whose setup has failed is.
import { join } from 'node:path'
import { abortable } from '../../../shared/abortable.ts'
import { hasCode, SpinneyError } from '../../../shared/errors.ts'
import { failureIn, naming } from '../../../shared/members.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import type { NewWorktree, Worktree } from '../../../shared/methods/worktrees.ts'
import { refuseAlikeNames } from '../../checkouts/bundles/index.ts'
import {
  bundleFolders,
  clashingBranch,
  firstFree,
  folderName,
  saveMember,
  suggestBranch,
} from '../../checkouts/worktrees/index.ts'
import { isTaken } from '../../platform/system/index.ts'
import { requestFor } from './from-ticket.ts'
import { writeIntent } from './intents.ts'
import {
  make,
  planWorktree,
  register,
  takenNames,
  type Arrangement,
  type MakingDeps,
  type Planned,
  type Together,
} from './making.ts'
import { branchNames, chooseBranch } from './plan.ts'
import type { OnChange } from './preparations.ts'

const otherFailed = (): SpinneyError =>
  new SpinneyError(
    'other-member-failed',
    'Another repository of this task could not be made.',
    'Mend that first.',
  )

/** Each of `size` callers waits until all have called, and gets what `then` returns. */
function meeting<Result>(size: number, then: () => Result, givenUp: AbortSignal): () => Promise<Result> {
  const all = Promise.withResolvers<void>()
  const met = abortable(all.promise.then(then), givenUp)
  met.catch(() => {})
  let waiting = 0
  return () => {
    if (++waiting === size) all.resolve()
    return met
  }
}

/** Never in a project's own `worktreeDir`, which may lie inside its repository. */
export function chooseBundleFolder(deps: MakingDeps, projects: Project[], branch: string): string {
  const names = projects.map(({ name }) => name).toSorted()
  const parent = deps.worktrees.folderFor(
    { name: folderName(names.join('-')), id: 'task' },
    { worktreeDir: null },
  )
  const inUse = [...bundleFolders(deps.store).map(({ folder }) => folder), ...deps.reservedFolders()]
  return firstFree(
    join(parent, folderName(branch)),
    (folder) => isTaken(folder) || inUse.some((other) => other.toLowerCase() === folder.toLowerCase()),
  )
}

/** What is asked of a repository other than the one that the task was started in. */
export function requestIn(projectId: string, { task, title, branch, existing }: NewWorktree): NewWorktree {
  // A branch that exists in one repository may be new in another.
  return {
    projectId,
    task,
    title,
    branch,
    existing: existing ? undefined : existing,
    agent: 'none',
    carryChanges: false,
  }
}

/** A task that builds on another does so in each repository that they share. */
export function stackedBase(
  { worktrees }: MakingDeps,
  { projectId, base }: Pick<NewWorktree, 'projectId' | 'base'>,
  inProject: string,
): string | undefined {
  const parent = worktrees.known(projectId).find(({ branch, isMain }) => branch === base && !isMain)
  return (
    (parent && worktrees.membersOf(parent).find((member) => member.projectId === inProject)?.branch) ??
    undefined
  )
}

function meetingsFor(
  deps: MakingDeps,
  members: { planned: Planned; id: string }[],
  branch: string,
): Together {
  const givenUp = new AbortController()
  function commonName(): string {
    if (members.some(({ planned }) => planned.asked.branch !== undefined)) return branch
    const taken = members.flatMap(({ planned, id }) => Object.values(takenNames(deps, planned, id)).flat())
    return firstFree(branch, (name) => taken.includes(name) || clashingBranch(name, taken) !== undefined)
  }
  const keepAll = (): void =>
    deps.store.transaction(() => members.forEach(({ id }) => writeIntent(deps.store, id, { kept: true })))
  return {
    branch: meeting(members.length, commonName, givenUp.signal),
    checkedOut: meeting(members.length, keepAll, givenUp.signal),
    giveUp: () => givenUp.abort(otherFailed()),
  }
}

/** Resolves with the worktree in the project that was asked. `onChange` hears of that one first. */
export async function createBundle(
  deps: MakingDeps,
  asked: NewWorktree,
  onChange: OnChange,
  { quiet }: Arrangement,
): Promise<Worktree> {
  const { store, projects, worktrees } = deps
  if (asked.pr !== undefined)
    throw new SpinneyError(
      'invalid-input',
      'A pull request is checked out by itself.',
      'Leave out the other repositories, and add them once it is there.',
    )
  const wanted = [{ projectId: asked.projectId, readOnly: false }, ...(asked.with ?? [])]
  const all = wanted.map(({ projectId }) => projects.present(projectId))
  refuseAlikeNames(all)
  const requestOf = (id: string, first: NewWorktree): NewWorktree => ({
    ...requestIn(id, first),
    base: stackedBase(deps, asked, id),
  })
  const plans = await Promise.all(
    all.map(({ id, name }, index) =>
      naming(name, () => planWorktree(deps, index === 0 ? asked : requestOf(id, asked))),
    ),
  )
  const [{ start, agent }] = plans as [Planned]

  // Nothing is awaited from here to the inserts.
  const taken = plans.flatMap(({ project, found }) => branchNames(found.refs, worktrees.known(project.id)))
  const request = start ? requestFor(asked, start, taken) : asked
  const branch = request.branch ?? suggestBranch(request.title ?? request.task, taken)
  const requests = plans.map(({ project, found }, index) => {
    const own = index === 0 ? request : requestOf(project.id, request)
    try {
      chooseBranch({ ...own, branch }, found.refs, worktrees.known(project.id))
      return own
    } catch (error) {
      throw hasCode(error, 'invalid-branch-name') ? error : failureIn(project.name, error)
    }
  })
  const folder = chooseBundleFolder(deps, all, branch)
  const order = [...(asked.order ?? []), ...all.map(({ id }) => id)]
  const members = store.transaction(() => {
    const made = plans.map((planned, index) => {
      const { id: projectId, name } = planned.project
      const place = { request: requests[index] ?? request, branch, path: join(folder, name) }
      const id = register(deps, planned, place, { quiet, agent })
      const readOnly = wanted[index]?.readOnly ?? false
      saveMember(store, { worktreeId: id, folder, name, readOnly, position: order.indexOf(projectId) })
      return { planned, id, request: place.request }
    })
    for (const { id } of made) writeIntent(store, id, { agentIn: made[0]?.id })
    return made
  })
  const [{ id: ownId }] = members as [(typeof members)[number]]
  onChange(worktrees.get(ownId))

  const together = meetingsFor(deps, members, branch)
  const ended = await Promise.allSettled(
    members.map(({ planned, ...making }) =>
      naming(planned.project.name, () => make(deps, planned, { ...making, onChange, together })),
    ),
  )
  const errors = ended.flatMap((each): unknown[] => (each.status === 'rejected' ? [each.reason] : []))
  if (errors.length > 0) throw errors.find((error) => !hasCode(error, 'other-member-failed')) ?? errors[0]
  return worktrees.get(ownId)
}
