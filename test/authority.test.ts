// Who may call what. The walk covers every method of the table, so a new one is tested without being named here.
import { rmSync } from 'node:fs'
import { connect } from 'node:net'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { expect, onTestFinished, test } from 'vitest'
import { contract } from '../src/shared/contract.ts'
import type { Methods } from '../src/shared/method.ts'
import type { Reach } from '../src/shared/scope.ts'
import { socketPath } from '../src/sockets/data-folder.ts'
import { openLink } from '../src/sockets/link.ts'
import { registerListener } from './support/listener.ts'
import { addProject, startProject, startSpinney } from './support/project.ts'
import { createRepository } from './support/repository.ts'

/** Two projects, each with an agent in a thread, a second worktree in another thread, and all that can be listed. */
async function startScene() {
  const spinney = startSpinney()
  const { call } = spinney
  const listener = await registerListener(spinney)
  async function populate(name: string) {
    const { projectId, create, repo } = await addProject(spinney, createRepository(undefined, { name }))
    const place = async (branch: string, agent: string) => {
      const { worktreeId } = await create(branch, { agent })
      const { id: threadId } = await call('threads.create', { projectId, title: branch, worktreeId })
      const { id: taskId } = await call('tasks.add', { worktreeId, title: branch })
      return { worktreeId, threadId, taskId }
    }
    const [own, other] = [await place(`${name}-own`, 'listener'), await place(`${name}-other`, 'none')]
    await call('cleanup.remove', await create(`${name}-deleted`))
    const [{ id: agentId }] = await call('agents.list', { projectId })
    const { id: groupId } = await call('groups.orchestrate', { projectId, goal: `${name} goal` })
    return { projectId, path: repo.path, own, other, agentId, groupId }
  }
  const [foreign, home] = [await populate('foreign'), await populate('home')]
  await expect.poll(() => listener.token(home.own.worktreeId)).not.toBe('')
  const token = listener.token(home.own.worktreeId)
  const link = (await openLink(spinney.home, 'host', { token }))!
  onTestFinished(link.close)
  return { spinney, home, foreign, token, asAgent: link.call }
}

/** Enough for each agent-callable method's input to be valid. */
const REQUIRED = {
  project: 'shop',
  ...{
    message: 'Hello',
    branch: 'main',
    goal: 'Goal',
    file: 'tasks.yaml',
    plan: 'Plan',
    version: 1,
    title: 'Title',
    text: 'Text',
    take: 'mine',
  },
  ...{ name: 'KEY', names: ['KEY'], reason: 'Why', command: ['true'], path: '/', inherited: {} },
  ...{ scope: 'all', withPatch: false, findings: [] },
  ...{ tasks: [{ id: 'a', title: 'A' }], verdicts: [{ lane: 'a', verdict: 'approve' }] },
  ...{ include: [], setup: [], run: [], cleanup: [], checks: [], env: {} },
}

test('every method refuses an agent, or holds it to the scope that it declares', async () => {
  const { home, foreign, asAgent } = await startScene()
  const tooFar: Record<Reach, unknown[]> = {
    'own-worktree': [home.other.worktreeId, foreign.own.worktreeId],
    'project-worktree': [foreign.own.worktreeId],
    'own-project': [foreign.projectId],
    'project-to-work-in': [foreign.projectId],
    'project-folder': [foreign.path, createRepository().path],
    'own-thread': [home.other.threadId, home.projectId, foreign.own.threadId],
    'own-or-general-thread': [home.other.threadId, foreign.projectId],
    'project-thread': [foreign.own.threadId],
    'own-task': [home.other.taskId, foreign.own.taskId],
    'project-task': [foreign.own.taskId],
    'project-group': [foreign.groupId],
    'project-agent': [foreign.agentId],
    'no-laxer': ['edits', 'bypass'],
    'user-only': [true],
  }
  const USERS_ALONE = {
    with: (method) => [method === 'creation.create' ? { projectId: foreign.projectId } : foreign.projectId],
    order: () => [foreign.projectId],
  }
  const within = {
    ...home.own,
    projectId: home.projectId,
    groupId: home.groupId,
    id: home.own.taskId,
    cwd: home.path,
  }
  const refusals = /^(user-only|not-your-(worktree|thread)|task-not-found)$/
  const answered: string[] = []
  let tried = 0
  for (const [name, { agents: scope, input }] of Object.entries(contract as Methods)) {
    const attempt = async (given: object) => {
      tried++
      const code = await asAgent(name, given).catch((error) => error.code)
      if (!refusals.test(String(code))) answered.push(`${name} ${JSON.stringify(given)}: ${code}`)
    }
    if (!scope) {
      await attempt({})
      continue
    }
    const inputs = Object.keys(input.shape)
    const valid = Object.fromEntries(
      Object.entries({ ...REQUIRED, ...within }).filter(([key]) => inputs.includes(key)),
    )
    expect([name, inputs.filter((key) => /^(id|permissionMode|.*Ids?)$/.test(key) && !scope[key])]).toEqual([
      name,
      [],
    ])
    for (const [key, reach] of Object.entries(scope)) {
      expect([name, inputs]).toEqual([name, expect.arrayContaining([key])])
      for (const value of key in USERS_ALONE ? [USERS_ALONE[key](name)] : tooFar[reach])
        await attempt({ ...valid, [key]: value })
    }
  }
  expect(answered).toEqual([])
  expect(tried).toBeGreaterThan(Object.keys(contract).length)
})

test('what an agent may ask with no place named shows nothing of another project', async () => {
  const { spinney, foreign, asAgent } = await startScene()
  const unplaced = Object.entries(contract as Methods).filter(
    ([name, { agents, input }]) => agents && input.safeParse({}).success && name !== 'host.show',
  )
  const isForeign = (answer: unknown) =>
    new RegExp(`foreign|${foreign.projectId}`).test(JSON.stringify(answer))
  const leaking = async (call) =>
    (
      await Promise.all(unplaced.map(async ([name]) => (isForeign(await call(name, {})) ? [name] : [])))
    ).flat()
  expect(await leaking(asAgent)).toEqual([])
  expect(await leaking(spinney.call)).toEqual(
    expect.arrayContaining(['agents.list', 'trash.list', 'host.status', 'host.doctor']),
  )
  expect(await asAgent('trash.list', {})).toMatchObject([{ branch: 'home-deleted' }])
})

test('an agent writes its own thread’s plan, adds to the general one, and reads the others', async () => {
  const { spinney, home, token } = await startScene()
  const { path } = await spinney.call('worktrees.find', { cwd: home.path, name: 'home-own' })
  const run = async (...args: string[]) =>
    JSON.parse(
      (
        await spinney.run(['--json', ...args], {
          cwd: path,
          input: 'Mine',
          env: { SPINNEY_AGENT_TOKEN: token },
        })
      ).stdout,
    )
  await spinney.call('threads.writePlan', { ...home.other, plan: 'Careful' })
  expect((await run('plan', 'write', '--thread', home.other.threadId)).error.code).toBe('not-your-thread')
  expect(JSON.stringify(await run('plan', 'show', '--thread', home.other.threadId))).toContain('Careful')
  expect(await run('plan', 'write', '--thread', home.own.threadId)).toMatchObject({ plan: 'Mine' })
  expect(await run('note', 'add', 'For all', '--thread', home.projectId)).toMatchObject({
    threadId: home.projectId,
  })
})

test('neither socket serves a caller without the credential, and losing its file strands nothing', async () => {
  const { spinney, call, create } = await startProject()
  const { id } = await call('terminals.open', await create('topic'))
  async function answers(service: 'host' | 'terminals', hello: object) {
    const socket = connect(socketPath(spinney.home, service))
    const calls = [
      { id: 1, method: 'hello', input: hello },
      { id: 2, method: service === 'host' ? 'projects.list' : 'text', input: { id, lines: 1 } },
    ]
    socket.write(calls.map((call) => `${JSON.stringify({ type: 'call', ...call })}\n`).join(''))
    const codes: string[] = []
    for await (const line of createInterface(socket))
      if (codes.push(JSON.parse(line).error?.code) === 2) break
    socket.destroy()
    return codes
  }
  for (const service of ['host', 'terminals'] as const) {
    for (const offered of [{}, { credential: '' }, { credential: 'f'.repeat(64) }])
      expect(await answers(service, { version: 1, ...offered })).toEqual([
        'no-credential',
        'version-mismatch',
      ])
    expect(await answers(service, { version: 98, newest: 99 })).toEqual([
      'version-mismatch',
      'version-mismatch',
    ])

    rmSync(join(spinney.home, 'run', `${service}.credential`))
    const link = (await openLink(spinney.home, service))!
    link.close()
    expect(link).toMatchObject({
      version: service === 'host' ? 6 : 2,
      capabilities: expect.arrayContaining([service === 'host' ? 'agents.list' : 'glance']),
    })
  }
  expect(await answers('terminals', { version: 1, token: 'an agent’s' })).toEqual([
    'no-credential',
    'version-mismatch',
  ])
})
