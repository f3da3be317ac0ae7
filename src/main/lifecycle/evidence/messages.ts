// What an agent is told of the evidence. All that its code printed, or that was read from its files, is quoted.
import type { Flag } from '../../../shared/methods/evidence.ts'
import { labelOf } from '../../../shared/evidence.ts'
import { endOf, fitted, quoted } from '../../../shared/quoting.ts'
import { failureLog, type CheckResult } from '../checks/index.ts'

const LOG_BYTES = 20_000

export function failureText(result: CheckResult): string {
  return [
    `The project’s checks do not pass on your work. ${result.summary}`,
    'Fix the cause, and weaken no test or check to do so. The end of the output:',
    fitted(quoted(failureLog(result)), LOG_BYTES),
  ].join('\n\n')
}

/** `logs` has what was printed about some of them. */
export function flagsText(flags: Flag[], logs: Partial<Record<Flag['kind'], string>>): string {
  const described = flags.map((flag) =>
    quoted(
      [`${labelOf(flag)}. ${flag.detail}`, endOf(logs[flag.kind] ?? '', 60, 6000)].filter(Boolean).join('\n'),
    ),
  )
  return [
    'Spinney found this in your work. Put each right, or tell me why it is as it should be.',
    ...described,
  ].join('\n\n')
}
