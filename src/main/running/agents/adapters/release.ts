/** What an installed program says of itself. */
export interface Release {
  /** Null if it would not say. */
  version: string | null
  help: string
}

export const UNKNOWN_RELEASE: Release = { version: null, help: '' }

/** False for an unknown version. */
export function isAtLeast({ version }: Release, first: string): boolean {
  return version !== null && version.localeCompare(first, 'en', { numeric: true }) >= 0
}

/** False for an unknown version. */
export function isBefore(release: Release, first: string): boolean {
  return release.version !== null && !isAtLeast(release, first)
}

/** Whether its help names this option or value. That is surer than a version, where the help tells. */
export function offers({ help }: Release, word: string): boolean {
  return help.split(/[^\w-]+/).includes(word)
}
