export { queueLanding, sendBack, useLanding } from './actions.ts'
export { LandingBadge, LandingNotice } from './landing-notice.tsx'
export { LandingPage } from './landing-page.tsx'
export { isForAgent } from './status.ts'
