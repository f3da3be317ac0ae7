export { approveSetup, withApproval } from './approval.tsx'
