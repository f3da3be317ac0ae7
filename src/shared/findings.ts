import type { Finding } from './methods/cleanup.ts'

export function whatForcingDoes(findings: Finding[]): string {
  const kept = 'Its files and commits are kept in the trash for 30 days.'
  const endsPrograms = findings.some(({ kind }) => kind === 'process')
  return endsPrograms
    ? `What runs in its terminals is ended, and a restore does not start it again. ${kept}`
    : kept
}
