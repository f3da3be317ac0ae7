// The little shell text that Spinney writes into a setup itself.
import { asWord, shellOf } from '../../../shared/shell-words.ts'

export const ON_WINDOWS = process.platform === 'win32'

/** One word for the shell that runs setups here, whatever it holds. */
export function shellWord(text: string): string {
  return asWord(text, shellOf(process.platform))
}

export function shellVariable(name: string): string {
  return ON_WINDOWS ? `$env:${name}` : `$${name}`
}

export function withVariable(name: string, value: string, command: string): string {
  return ON_WINDOWS ? `$env:${name} = "${value}"; ${command}` : `${name}=${value} ${command}`
}

/** Runs a command in a folder, and leaves the next step where it was. */
export function within(folder: string, command: string): string {
  if (folder === '.') return command
  const place = shellWord(folder.startsWith('-') ? `./${folder}` : folder)
  return ON_WINDOWS ? `Push-Location ${place}; ${command}; Pop-Location` : `(cd ${place} && ${command})`
}
