export { likeliestOf, useDecisions, type Decision } from './decisions.ts'
export { ReviewCount, ReviewPage } from './review-page.tsx'
export { Story } from './story.tsx'
export { useEverywhere, type Located } from './use-everywhere.ts'
