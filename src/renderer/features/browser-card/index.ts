export { browserCard } from './browser-card.tsx'
