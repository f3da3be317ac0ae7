import { SpinneyError } from '../../../shared/errors.ts'
import { memberIds } from '../../../shared/members.ts'
import type { Handlers } from '../../../shared/method.ts'
import type { projectMethods } from '../../../shared/methods/projects.ts'
import type { worktreeMethods } from '../../../shared/methods/worktrees.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { detectBase, HEADS, listRefs, splitRef, type Fetcher } from '../../platform/git/index.ts'
import type { Ports } from '../ports/index.ts'
import { clone, listFolders, type Projects } from '../projects/index.ts'
import { relinkAll } from './relinking.ts'
import type { Worktrees } from './worktrees.ts'

type Deps = Foundations & {
  projects: Projects
  worktrees: Worktrees
  ports: Ports
  fetcher: Fetcher
}

export function projectHandlers({
  projects,
  worktrees,
  terminals,
  git,
  fetcher,
}: Deps): Handlers<typeof projectMethods> {
  return {
    'projects.list': () => projects.list(),
    'projects.add': ({ path }) => projects.add(worktrees.inRepository(path)),
    'projects.clone': async ({ url, parent }, { signal }) =>
      projects.add(await clone(git, url, parent, signal)),
    'folders.list': ({ path }) => listFolders(path),
    'projects.relink': ({ path, asNew }) =>
      asNew ? projects.add(path, true) : projects.relink(path, (move) => relinkAll(git, move)),
    async 'projects.remove'({ projectId }) {
      const open = worktrees.known(projectId).flatMap(({ id }) => terminals.list(id))
      const states = await Promise.all(open.map(async ({ id }) => (await terminals.busyWith(id)) !== null))
      if (states.includes(true)) {
        throw new SpinneyError(
          'project-busy',
          'Agents, apps or commands are running in this project.',
          'Close them first.',
        )
      }
      await Promise.all(open.map(({ id }) => terminals.close(id)))
      projects.hide(projectId)
    },
    async 'projects.branches'({ projectId }) {
      const { commonDir } = projects.get(projectId)
      const [defaultBase, refs, checkouts] = await Promise.all([
        detectBase(git, commonDir),
        listRefs(git, commonDir, [HEADS, 'refs/remotes/']),
        worktrees.list(projectId),
      ])
      const refNames = new Set(refs.map(({ name }) => name))
      const names = new Set(refs.filter(({ pointsTo }) => !pointsTo).map(({ name }) => splitRef(name).branch))
      const branches = [...new Set([...names, ...fetcher.remoteBranches(commonDir)])].map((name) => ({
        name,
        local: refNames.has(HEADS + name),
        checkedOut: checkouts.some(({ branch }) => branch === name),
      }))
      return { defaultBase, branches }
    },
  }
}

export function worktreeHandlers({ worktrees, ports }: Deps): Handlers<typeof worktreeMethods> {
  return {
    'worktrees.list': ({ projectId }) => worktrees.list(projectId),
    'worktrees.known': ({ projectId }) => worktrees.known(projectId),
    'worktrees.find': ({ cwd, name }) => worktrees.find(cwd, name),
    'worktrees.update'({ worktreeId, ...changes }) {
      for (const id of memberIds(worktrees.get(worktreeId))) worktrees.update(id, changes)
    },
    async 'worktrees.adopt'({ worktreeId }) {
      await ports.lease(worktrees.get(worktreeId))
      worktrees.update(worktreeId, { managed: true })
    },
  }
}
