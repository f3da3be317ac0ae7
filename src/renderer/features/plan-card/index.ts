export { planCard } from './plan-card.tsx'
