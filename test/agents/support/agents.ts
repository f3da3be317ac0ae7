import { expect, onTestFailed, onTestFinished } from 'vitest'
import { isNews } from '../../../src/shared/kinds.ts'
import { openLink } from '../../../src/sockets/link.ts'
import { addProject, startSpinney } from '../../support/project.ts'
import { createRepository } from '../../support/repository.ts'
import { Model } from './model.ts'
import { vendorEnvironment } from './vendors.ts'

/** A project in a Spinney of its own, with the real programs on its PATH and a scripted model behind them. */
export async function startWithAgents(
  repo = createRepository(),
  { trusted = true, alsoTrusted = [] as string[], env: more = {}, programs = {} } = {},
) {
  const model = new Model()
  const { env, home, config } = vendorEnvironment(
    await model.start(),
    trusted ? [repo.path, ...alsoTrusted] : [],
    programs,
  )
  onTestFinished(() => model.stop())
  const project = await addProject(startSpinney({ ...env, ...more }), repo)
  const { call, spinney } = project

  /** The latest agent of a worktree. */
  const agentIn = async ({ worktreeId }: { worktreeId: string }) =>
    (await call('agents.list', { worktreeId })).at(-1)!

  /** What its terminal shows. */
  async function screenOf({ terminalId }: { terminalId: string | null }) {
    const link = await openLink(spinney.home, 'terminals')
    return String(await link?.call('text', { id: terminalId, lines: 60 }).catch(String).finally(link.close))
  }

  /** Waits until the worktree's agent is in this state, and returns it. */
  async function until(worktree: { worktreeId: string }, state: string) {
    await expect.poll(async () => (await agentIn(worktree))?.state).toBe(state)
    return agentIn(worktree)
  }

  /** Waits for the one question in the inbox. */
  async function question() {
    const questions = async () => (await call('inbox.list', {})).filter((item) => !isNews(item))
    await expect.poll(questions).toHaveLength(1)
    return (await questions())[0]
  }

  const type = async (worktree: { worktreeId: string }, data: string) =>
    call('terminals.write', { terminalId: (await agentIn(worktree)).terminalId!, data })

  // This runs before the host is stopped, and `onTestFailed` after it.
  let screens: string[] = []
  onTestFinished(async () => {
    const agents = await call('agents.list', {})
    screens = await Promise.all(
      agents.map(async (agent) => `${JSON.stringify(agent)}\n${await screenOf(agent)}`),
    )
  })
  onTestFailed(() => console.error(screens.join('\n\n')))

  return { ...project, model, home, config, agentIn, screenOf, until, question, type }
}
