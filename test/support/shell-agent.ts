import { expect } from 'vitest'
import type { Spinney } from './spinney.ts'

/** An agent with no hooks that runs each message as a shell command. */
const SHELL_AGENT = {
  name: 'shell',
  command: ['sh', '-c', 'eval "$SPINNEY_TASK"; while printf "> "; read -r line; do eval "$line"; done'],
}

export async function startShellAgent({ call }: Spinney, worktreeId: string, task = '') {
  await call('agents.register', SHELL_AGENT)
  const { id, terminalId } = await call('agents.start', { worktreeId, agent: SHELL_AGENT.name, task })
  const describe = async () => (await call('agents.list', { worktreeId })).find((agent) => agent.id === id)!
  return {
    id,
    describe,
    type: (data: string) => call('terminals.write', { terminalId: terminalId!, data }),
    isDone: () => expect.poll(async () => (await describe()).state).toBe('done'),
    close: () => call('agents.close', { agentId: id }),
  }
}
