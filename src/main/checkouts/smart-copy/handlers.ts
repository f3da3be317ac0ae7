import type { Handlers } from '../../../shared/method.ts'
import type { spareMethods } from '../../../shared/methods/spares.ts'
import type { SmartCopy } from './smart-copy.ts'

export function spareHandlers(smartCopy: SmartCopy): Handlers<typeof spareMethods> {
  return { 'spares.list': () => smartCopy.listSpares() }
}
