export { readDotenv, readDotenvValues, writeDotenv, writeWithout } from './dotenv-file.ts'
export {
  expandReferences,
  isDotenvName,
  looksSecret,
  valuesOf,
  withValues,
  type Assignment,
} from './dotenv.ts'
export { KeyFiles } from './key-files.ts'
