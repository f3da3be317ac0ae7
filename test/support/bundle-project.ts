import type { Input } from '../../src/shared/contract.ts'
import { createApiAndWeb } from './bundle.ts'
import { addProject, startSpinney } from './project.ts'
import { Checkout } from './repository.ts'

/** Both repositories in one Spinney, whose commands run in the API's. */
export async function startApiAndWeb(spinney = startSpinney(), repos = createApiAndWeb()) {
  const web = await addProject(spinney, repos.web)
  const api = await addProject(spinney, repos.api)
  await Promise.all([api.trust(), web.trust()])

  /** A ready task in both. */
  async function createTask(branch: string, more: Partial<Input<'creation.create'>> = {}) {
    const { worktree } = await api.create(branch, { with: [{ projectId: web.projectId }], ...more })
    const member = (name: string) => {
      const { path, worktreeId } = worktree.members!.find((each) => each.name === name)!
      return Object.assign(new Checkout(path), { worktreeId })
    }
    return { folder: worktree.folder!, api: member('api'), web: member('web') }
  }

  /** Both sides of a renamed field. */
  async function renameField(branch: string, field = 'message') {
    const task = await createTask(branch)
    task.api.commit({ 'greeting.json': `{"${field}":"Hello"}\n` }, 'Rename the field')
    task.web.commit({ 'field.txt': `${field}\n` }, 'Read the new field')
    return task
  }

  return { spinney, call: spinney.call, api, web, createTask, renameField }
}
