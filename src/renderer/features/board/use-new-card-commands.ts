import { Bot, SquareTerminal } from 'lucide-react'
import { call } from '../../host/client.ts'
import { useInstalledAgents } from '../agents/index.ts'
import type { Command } from '../commands/index.ts'
import { openCard } from '../navigation/index.ts'
import { CARD_KINDS } from './kinds.ts'

/** One command for each card that can be added to a board. */
export function useNewCardCommands(worktreeId: string): Command[] {
  const [usual, ...others] = useInstalledAgents({ worktreeId }) ?? []
  async function startAgent(agent?: string): Promise<void> {
    // With no agent installed, the bare card says how to get one.
    const subject = agent && (await call('agents.start', { worktreeId, agent })).id
    openCard(worktreeId, { kind: 'agent', subject })
  }
  async function openShell(): Promise<void> {
    openCard(worktreeId, { kind: 'shell', subject: (await call('terminals.open', { worktreeId })).id })
  }
  return [
    {
      id: 'card.agent',
      label: usual ? `New agent: ${usual.label}` : 'New agent',
      icon: Bot,
      run: () => startAgent(usual?.name),
    },
    ...others.map(({ name, label }) => ({
      id: `card.agent.${name}`,
      label: `New agent: ${label}`,
      icon: Bot,
      run: () => startAgent(name),
    })),
    { id: 'card.terminal', label: 'New terminal', icon: SquareTerminal, run: openShell },
    ...Object.entries(CARD_KINDS)
      .filter(([, { listed }]) => listed)
      .map(([kind, { title, icon }]) => ({
        id: `card.${kind}`,
        label: `${title} card`,
        icon,
        run: () => openCard(worktreeId, { kind }),
      })),
  ]
}
