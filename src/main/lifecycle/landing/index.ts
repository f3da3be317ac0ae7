export { finishingHandlers, type FinishDeps } from './finishing.ts'
export { landingHandlers } from './handlers.ts'
export { LandingQueue } from './queue.ts'
export { showFailuresInInbox } from './failures-in-inbox.ts'
