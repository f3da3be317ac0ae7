import { expect, onTestFinished } from 'vitest'
import type { Call } from '../../src/shared/contract.ts'
import { startSpinney } from './project.ts'
import { RemoteMachine } from './remote-machine.ts'
import type { Spinney } from './spinney.ts'

export async function startMachine(options?: Parameters<typeof RemoteMachine.start>[0]) {
  const box = await RemoteMachine.start(options)
  onTestFinished(() => box.stop())
  return box
}

export const addArguments = ({ name, sshConfig }: RemoteMachine) => [
  'remote',
  'add',
  name,
  name,
  '--ssh-config',
  sshConfig,
]

export function callsTo(spinney: Spinney, machine: string) {
  return ((method, input, options) =>
    spinney.call('machines.call', { machine, method, input }, options as never)) as Call
}

/** A Spinney, another machine that it keeps connected as a window would, and a trusted project there. */
export async function startRemoteProject(files?: Record<string, string>, env = process.env) {
  const box = await startMachine()
  const spinney = startSpinney(env)
  await spinney.call('machines.add', { name: 'box', destination: 'box', sshConfig: box.sshConfig })
  spinney.call('machines.follow', { method: 'host.events', input: {} }).catch(() => {})
  const call = callsTo(spinney, 'box')
  const { id: projectId } = await call('projects.add', { path: box.repository(files) })
  await call('setup.trust', { projectId, digest: (await call('setup.show', { projectId })).digest })
  const machine = async () => (await spinney.call('machines.list', {}))[0]
  return {
    box,
    spinney,
    call,
    projectId,
    machine,
    becomes: (state: string) => expect.poll(async () => (await machine()).state).toBe(state),
    on: (...args: string[]) => spinney.json('--on', 'box', ...args),
    create: (branch: string) => call('creation.create', { projectId, branch, agent: 'none' }),
    async startAgent(worktreeId: string, script: string) {
      await call('agents.register', { name: 'script', command: ['sh', '-c', script] })
      const agent = await call('agents.start', { worktreeId, agent: 'script' })
      return { ...agent, terminalId: agent.terminalId! }
    },
  }
}
