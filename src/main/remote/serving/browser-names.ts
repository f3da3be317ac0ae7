import Bowser from 'bowser'
import { firstLine } from '../../../shared/text.ts'

/** "Safari on iOS". The user may rename it. */
export function nameOfBrowser(userAgent: string | undefined): string {
  const { browser, os } = Bowser.parse(userAgent?.slice(0, 500) || 'unknown')
  return firstLine([browser.name || 'A browser', os.name].filter(Boolean).join(' on '), 60)
}
