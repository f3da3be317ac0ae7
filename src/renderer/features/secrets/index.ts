export { SecretsPage } from './secrets-page.tsx'
