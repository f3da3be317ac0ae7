/** A path as one word for the shell of this platform. */
export function quotePath(path: string, platform: string): string {
  if (platform === 'win32') return /^[\w:\\/.-]+$/.test(path) ? path : `'${path.replace(/['‘’]/g, '$&$&')}'`
  return /^[\w@%+=:,./-]+$/.test(path) ? path : `'${path.replaceAll("'", `'\\''`)}'`
}
