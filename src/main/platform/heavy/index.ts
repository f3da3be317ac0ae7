export { HeavyQueue, type HeavyPlace, type HeavyRequest } from './heavy-queue.ts'
