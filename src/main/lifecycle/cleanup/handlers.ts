import { SpinneyError } from '../../../shared/errors.ts'
import { memberIds, memberName } from '../../../shared/members.ts'
import type { Handlers } from '../../../shared/method.ts'
import type { cleanupMethods } from '../../../shared/methods/cleanup.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { listSome } from '../../../shared/text.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import { projectsBeside, type Watcher } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import type { Signal } from '../../platform/system/index.ts'
import { detectBase, findBranch, readBase, resolveCommit, type Base } from '../../platform/git/index.ts'
import { folderJob } from '../../platform/system/index.ts'
import type { Inbox } from '../../running/inbox/index.ts'
import { assess, type AssessDeps } from './assess.ts'
import { fetchRemotes, type BranchDeps } from './branches.ts'
import type { Deletion } from './deletion.ts'
import type { Trash } from './trash.ts'

type Deps = Foundations &
  AssessDeps &
  BranchDeps & {
    projects: Projects
    deletion: Deletion
    trash: Trash
    inbox: Inbox
    watcher: Watcher
    settingsChanged: Signal<void>
    membersChanged: (member: Worktree, change: string) => Promise<void>
  }

export function cleanupHandlers(deps: Deps): Handlers<typeof cleanupMethods> {
  const { git, events, projects, worktrees, proofs, deletion, trash, inbox, watcher } = deps
  worktrees.changed.on((changed) => {
    for (const projectId of [changed, ...projectsBeside(deps.store, changed)])
      events.changed('cleanup', { projectId })
  })
  deps.agents.changed.on(({ projectId }) => events.changed('cleanup', { projectId }))
  deps.settingsChanged.on(() => events.changed('cleanup'))
  watcher.changed.on((worktree) =>
    memberIds(worktree).forEach((worktreeId) => events.changed('contents', { worktreeId })),
  )

  /** A branch, with its remote; or any other revision, alone. */
  async function baseNamed(commonDir: string, name: string): Promise<Base> {
    const { local, remote } = await findBranch(git, commonDir, name)
    const tip = local || remote ? null : await resolveCommit(git, commonDir, name)
    return tip ? { name, tip, local: tip, remote: null, diverged: false } : readBase(git, commonDir, name)
  }

  return {
    async 'cleanup.assess'({ projectId, fetch }) {
      const project = projects.get(projectId)
      if (fetch && !project.missing) await fetchRemotes(deps, project, await worktrees.list(projectId))
      return assess(deps, project)
    },
    async 'cleanup.proof'({ projectId, branch, base }) {
      const { commonDir } = projects.get(projectId)
      const { local, remote } = await findBranch(git, commonDir, branch)
      const tip = local ?? remote?.commit
      if (!tip) throw new SpinneyError('branch-not-found', `There is no branch ${branch}.`, 'Check the name.')
      const stored = (await worktrees.list(projectId)).find((worktree) => worktree.branch === branch)?.base
      return proofs.of(
        projectId,
        tip,
        await baseNamed(commonDir, base ?? stored ?? (await detectBase(git, commonDir))),
      )
    },
    'cleanup.remove'(request, { caller, signal }) {
      if (caller.kind === 'user') return deletion.remove(request)
      const note = request.remote
        ? 'Its branch goes too, here and on the remote, if the base holds it.'
        : 'Its branch goes too, if the base holds it.'
      const names = deletion.targetsOf(request).map(memberName).filter(Boolean)
      const title =
        names.length > 0
          ? `Wants to delete its worktrees of ${listSome(names)}`
          : 'Wants to delete its worktree'
      return deletion.remove(request, caller.agentId, () => inbox.approve(caller, { title, note }, signal))
    },
    async 'contents.unsaved'(request) {
      const targets = deletion.targetsOf(request)
      const inspections = await Promise.all(targets.map((worktree) => deletion.inspect(worktree, targets)))
      return inspections.flatMap(({ findings }) => findings)
    },
    async 'sizes.worktree'({ worktreeId }) {
      const { path, folder = path, preparation } = worktrees.get(worktreeId)
      const { bytes, hardLinked } = await folderJob('measure', folder)
      return {
        bytes,
        shared: hardLinked || preparation.sharesSpace === true,
      }
    },
    'trash.list': ({ projectId }) => trash.list(projectId),
    async 'trash.restore'({ id, only }, { emit }) {
      const worktree = await trash.restore(id, emit, only)
      await deps.membersChanged(worktree, 'came back')
      return worktree
    },
    'trash.drop': ({ id }) => trash.drop(id),
  }
}
