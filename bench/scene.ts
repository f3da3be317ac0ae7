// A real Spinney on a throwaway home, with a project of a given size.
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type { Worktree } from '../src/shared/methods/worktrees.ts'
import { Checkout, createRepository } from '../test/support/repository.ts'
import { isolatedEnvironment, removeFolders, temporaryFolder } from '../test/support/sandbox.ts'
import { Spinney } from '../test/support/spinney.ts'

export const ROOT = join(import.meta.dirname, '..')
const FILES = Object.fromEntries(
  Array.from({ length: 200 }, (_, index) => [
    `src/part-${index % 10}/module-${index}.ts`,
    `export const value = ${index}\n`.repeat(40),
  ]),
)

export class Scene {
  readonly root = temporaryFolder()
  readonly spinney = new Spinney(isolatedEnvironment(this.root))
  readonly env = this.spinney.env as Record<string, string>
  readonly call = this.spinney.call
  readonly repository = createRepository(FILES, { env: this.env })
  readonly worktrees: Worktree[] = []
  projectId = ''

  /** Each new worktree has a commit and an uncommitted edit, as one in use would. */
  async growTo(count: number): Promise<void> {
    this.spinney.cwd = this.repository.path
    this.projectId = (await this.call('projects.add', { path: this.repository.path })).id
    for (let index = this.worktrees.length; index < count; index++) {
      const worktree = await this.call('creation.create', {
        projectId: this.projectId,
        branch: `task-${index}`,
        agent: 'none',
      })
      const checkout = new Checkout(worktree.path, this.env)
      checkout.commit({ [`src/task-${index}.ts`]: 'export {}\n' })
      checkout.write({ [`src/task-${index}.ts`]: 'export const done = false\n' })
      this.worktrees.push(worktree)
    }
  }

  async openShell(worktree: Worktree, command: string = ''): Promise<string> {
    const { id } = await this.call('terminals.open', { worktreeId: worktree.id })
    if (command) await this.call('terminals.write', { terminalId: id, data: `${command}\r` })
    return id
  }

  /** So that the app runs its own host. Terminals go on. */
  async stopHost(): Promise<void> {
    await this.spinney.disconnect()
    await this.spinney.run(['host', 'stop'])
  }
}

export async function withScene(work: (scene: Scene) => Promise<void>): Promise<void> {
  const scene = new Scene()
  try {
    await work(scene)
  } finally {
    await scene.spinney.stop()
    await delay(500)
    removeFolders()
  }
}
