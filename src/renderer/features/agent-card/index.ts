export { agentCard } from './agent-card.tsx'
