export { shellCard } from './shell-card.tsx'
