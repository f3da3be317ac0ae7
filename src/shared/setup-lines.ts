// Parts of a setup as the lines that are shown for approval.
import type { SetupDraft } from './methods/setup.ts'

export function describeDotenv({ dotenv = {} }: SetupDraft): string {
  return Object.entries(dotenv)
    .flatMap(([file, values]) => [
      file,
      ...Object.entries(values).map(([name, value]) => `  ${name}=${value}`),
    ])
    .join('\n')
}

export function describeDatabases({ databases = [] }: SetupDraft): string {
  return databases.map(({ path, file, variable }) => path ?? `${variable} in ${file}`).join('\n')
}
