export { proposalHandlers } from './setup-by-agent.ts'
export { verifySetup } from './verify.ts'
