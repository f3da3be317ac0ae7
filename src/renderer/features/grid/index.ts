export { AgentGrid } from './agent-grid.tsx'
export { GridPage } from './grid-page.tsx'
