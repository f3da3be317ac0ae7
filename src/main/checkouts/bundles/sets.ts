import { basename } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import { MAX_MEMBERS } from '../../../shared/limits.ts'
import { naming } from '../../../shared/members.ts'
import type { Handlers } from '../../../shared/method.ts'
import { RepositorySet, type setMethods } from '../../../shared/methods/bundles.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { encode, type RecordFormat } from '../../platform/store/index.ts'
import { listFolders, type Projects } from '../projects/index.ts'
import { firstFree } from '../worktrees/index.ts'
import { refuseAlikeNames } from './names.ts'

type Deps = Foundations & { projects: Projects }

const RECORD: RecordFormat<RepositorySet> = { what: 'a set of repositories', schema: RepositorySet }

export function setHandlers({ store, events, projects }: Deps): Handlers<typeof setMethods> {
  const all = (): RepositorySet[] => store.records(RECORD, 'SELECT record FROM repositorySets ORDER BY name')

  function save(set: RepositorySet): void {
    refuseAlikeNames(set.members.map(({ projectId }) => projects.get(projectId)))
    store.run('REPLACE INTO repositorySets VALUES (?, ?)', set.name, encode(RECORD, set))
    events.changed('sets')
  }

  return {
    'sets.list': all,
    'sets.save': save,
    'sets.remove'({ name }) {
      if (store.run('DELETE FROM repositorySets WHERE name = ?', name) === 0)
        throw new SpinneyError('set-not-found', `There is no set ${name}.`, 'Check its name.')
      events.changed('sets')
    },
    async 'sets.addFolder'(request) {
      const { path, folders } = await listFolders(request.path)
      const repositories = folders.filter(({ isRepository }) => isRepository)
      // Worktrees of one repository count once.
      const places = new Map<string, (typeof folders)[number]>()
      for (const folder of repositories.slice(0, 4 * MAX_MEMBERS)) {
        const commonDir = await projects.locate(folder.path)
        if (!places.has(commonDir)) places.set(commonDir, folder)
      }
      if (places.size < 2)
        throw new SpinneyError(
          'not-a-repository',
          `${path} holds fewer than two repositories.`,
          'Choose the folder of a Git repository, or one that holds several.',
        )
      refuseAlikeNames([...places].map(([id, { name }]) => ({ id, name })))

      const added: Project[] = []
      for (const { name, path } of places.values()) added.push(await naming(name, () => projects.add(path)))
      const members = added.map(({ id }) => ({ projectId: id, readOnly: false }))
      const isAnothers = (name: string): boolean =>
        all().some((set) => set.name === name && !set.members.some((one) => one.projectId === added[0]?.id))
      const name = firstFree(basename(path).slice(0, 70) || 'Set', isAnothers)
      save({ name, members, usual: true })
      return { name, projects: added }
    },
  }
}
