import { History, Moon, Play } from 'lucide-react'
import { count } from '../../../shared/text.ts'
import { useHost, useListEverywhere } from '../../host/queries.ts'
import { useCommands } from '../commands/index.ts'
import { goTo, useCheckout } from '../navigation/index.ts'
import { canSleep, resume, sleep, useLostAgents } from './resume.ts'

export function useAgentCommands(): void {
  const checkout = useCheckout()
  const lost = useLostAgents()
  const idle = useListEverywhere('agents.list', {})?.filter(canSleep) ?? []
  const closed =
    useHost('agents.list', checkout ? { worktreeId: checkout.id, closed: true } : null).data ?? []
  useCommands([
    lost.length > 0 && {
      id: 'agent.resume-all',
      label: `Resume all agents (${lost.length})`,
      icon: Play,
      run: () => resume(...lost),
    },
    idle.length > 0 && {
      id: 'agent.sleep-all',
      label: `Put ${count(idle.length, 'idle agent')} to sleep`,
      icon: Moon,
      run: () => sleep(...idle),
    },
    ...closed.map((agent) => ({
      id: `agent.reopen.${agent.id}`,
      label: `Resume ${agent.label}`,
      detail: agent.topic,
      icon: History,
      run: () => resume(agent).then(() => goTo({ ...agent, agentId: agent.id })),
    })),
  ])
}
