import type { MethodName } from '../../shared/contract.ts'
import { SpinneyError } from '../../shared/errors.ts'

/** They wait out a break. Keys are expected to arrive late, and the others are no doing of the user's. */
const PATIENT: MethodName[] = [
  'terminals.write',
  'terminals.attach',
  'terminals.acknowledge',
  'terminals.resize',
  'files.watch',
  'inbox.heard',
  'machine.activity',
  'machine.takeNews',
]

export const waitsOutBreak = (method: string): boolean => PATIENT.includes(method as MethodName)

/** For any other call: a click that was held back would act unseen, after the user has moved on. */
export function outOfReach(name: string): SpinneyError {
  return new SpinneyError(
    'machine-offline',
    `${name} is out of reach, so that was not done.`,
    'Try again once it is connected.',
  )
}
