export { BacklogPage } from './backlog-page.tsx'
export { savePlanDraft } from './plan-draft.ts'
export { commitPlan, ThreadView } from './thread-view.tsx'
