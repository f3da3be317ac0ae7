// The one place where text is quoted for a shell.

export type Shell = 'posix' | 'powershell'

export const shellOf = (platform: string): Shell => (platform === 'win32' ? 'powershell' : 'posix')

/** PowerShell also takes typographic quotes for quotes. */
export function inQuotes(text: string, shell: Shell): string {
  return shell === 'powershell'
    ? `'${text.replace(/['‘’‚‛]/g, '$&$&')}'`
    : `'${text.replaceAll("'", `'\\''`)}'`
}

/** One word, whatever it holds. It is quoted only where it must be. */
export function asWord(text: string, shell: Shell): string {
  const plain = shell === 'powershell' ? /^(--?\w|[\w./:\\])[\w./:@=\\-]*$/ : /^(--?\w|[\w./:])[\w./:@=-]*$/
  return plain.test(text) ? text : inQuotes(text, shell)
}
