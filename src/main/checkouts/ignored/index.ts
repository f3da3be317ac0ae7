export { ignoredFiles, surveyIgnored } from './ignored.ts'
