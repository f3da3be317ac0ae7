export { HeavyButton, openHeavyQueue } from './heavy-queue.tsx'
