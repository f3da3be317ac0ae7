export { BacklogPage } from './backlog-page.tsx'
export { commitPlan, ThreadView } from './thread-view.tsx'
