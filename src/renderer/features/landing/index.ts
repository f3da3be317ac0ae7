export { addChecks, askToCommit, queueLanding, sendBack, useLanding } from './actions.ts'
export { LandingBadge, LandingNotice } from './landing-notice.tsx'
export { LandingPage } from './landing-page.tsx'
export { isForAgent, LANDING_STATUS, landingStatus } from './status.ts'
