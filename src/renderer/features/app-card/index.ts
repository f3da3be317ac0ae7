export { appCard } from './app-card.tsx'
