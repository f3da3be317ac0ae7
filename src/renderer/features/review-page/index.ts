export { ReviewCount, ReviewPage } from './review-page.tsx'
