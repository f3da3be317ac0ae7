import type { CheckRun } from '../../../shared/methods/evidence.ts'

export function resultOf(outcome: CheckRun['outcome']): 'passed' | 'failed' | 'none' {
  if (outcome === 'timed-out') return 'failed'
  return outcome === 'void' ? 'none' : outcome
}
