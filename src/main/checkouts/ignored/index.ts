export { surveyIgnored, unsavedFiles } from './ignored.ts'
