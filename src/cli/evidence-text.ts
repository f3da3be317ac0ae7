import {
  CHECKS_WORDS,
  checksStateOf,
  describePage,
  gravestFirst,
  isGrave,
  labelOf,
  reservationsOf,
} from '../shared/evidence.ts'
import type { Check, CheckReport, DeepCheck, Evidence, PageComparison } from '../shared/methods/evidence.ts'
import { count, duration, plainText } from '../shared/text.ts'
import { safe, styled } from './format.ts'

const indented = (text: string): string => plainText(text).replace(/^/gm, '    ')

export function describeSize({ files, added, removed }: Evidence['changes']): string {
  return files === 0 ? '' : `${count(files, 'file')} +${added} -${removed}`
}

/** The result of the checks, then each flag. */
export function describeEvidence(evidence: Evidence): string {
  const state = checksStateOf(evidence)
  const saysNothing = state === 'none' || (state === 'unchecked' && !evidence.toReview)
  return [...(saysNothing ? [] : [CHECKS_WORDS[state]]), ...reservationsOf(evidence)].join(', ')
}

function describeCheck({ command, state, ms, log }: Check & { log?: string }): string {
  const mark = styled(state === 'passed' ? 'green' : 'red', state.replace('-', ' ').padEnd(9))
  const line = `${mark}  ${safe(command)}${state === 'not-run' ? '' : styled('dim', `  ${duration(ms)}`)}`
  return log ? `${line}\n${indented(log)}` : line
}

function describeDeep({ notes, pages, oldTestsLog }: DeepCheck): string[] {
  const pageLines = (page: PageComparison): string[] => [
    safe(`${page.app} at ${page.path} ${describePage(page)}`),
    ...page.newErrors.map(indented),
  ]
  return [
    ...(oldTestsLog ? [`The old tests printed:\n${indented(oldTestsLog)}`] : []),
    ...notes.map(({ text, tone, log }) =>
      tone === 'unknown' && log ? `${safe(text)}\n${indented(log)}` : safe(text),
    ),
    ...pages.flatMap(pageLines),
  ]
}

export function describeReport({ checks, flags, deep, summary, reused, outcome }: CheckReport): string {
  return [
    ...(outcome === 'void' ? [] : checks.map(describeCheck)),
    ...(deep ? describeDeep(deep) : []),
    ...gravestFirst(flags).map(
      (flag) => `${styled(isGrave(flag) ? 'yellow' : 'bold', `${labelOf(flag)}.`)} ${safe(flag.detail)}`,
    ),
    [
      safe(summary),
      ...(reused ? ['These files were tested before; --again runs the checks anew.'] : []),
      ...(deep?.complete === false ? ['The deep check is incomplete.'] : []),
      ...(flags.some(isGrave) ? ['Look at the flags above before you rely on that.'] : []),
    ].join(' '),
  ].join('\n')
}
