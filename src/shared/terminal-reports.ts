/** A terminal sends these by itself, for the focus and the mouse. */
export const REPORT = /\x1b\[(?:[IO]|<[\d;]*[Mm])/g

export function isOnlyReports(keys: string): boolean {
  return keys.replace(REPORT, '') === ''
}
