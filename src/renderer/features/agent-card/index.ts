export { agentCard } from './agent-card.tsx'
export { StoppedFooter } from './agent-footer.tsx'
export { PreparationView } from './preparation-view.tsx'
