import { isNews } from '../shared/kinds.ts'
import type { Evidence } from '../shared/methods/evidence.ts'
import type { InboxItem } from '../shared/methods/inbox.ts'
import { revealed } from '../shared/text.ts'
import { describeEvidence, describeSize } from './evidence-text.ts'
import { aimed, safe, styled } from './format.ts'

export function describeItem(item: InboxItem, evidence?: Evidence): string {
  const { id, agent, worktree, title, detail, note, choices, freeText, multiple } = item
  const answers = [...choices.map((choice) => choice.id), ...(freeText ? ['your own words'] : [])]
  const howTo =
    answers.length > 0
      ? `spinney answer ${id} ${choices.length === 1 && !freeText ? answers.join('') : `<${answers.join(' | ')}>`}${multiple ? '…' : ''}`
      : `Answer in its terminal: spinney attach ${item.worktreeId}`
  const work = evidence ? [describeSize(evidence.changes), describeEvidence(evidence)].filter(Boolean) : []
  return [
    `${id}  ${styled(isNews(item) ? 'bold' : 'yellow', safe(title))}`,
    styled('dim', `  ${safe(agent ? `${agent} in ${worktree}` : worktree)}`),
    work.length > 0 && `  ${work.join(' · ')}`,
    detail && revealed(detail).replace(/^/gm, '    '),
    note && `  ${safe(note)}`,
    styled('dim', `  ${aimed(safe(howTo))}`),
    item.kind === 'limit' &&
      styled('dim', `  ${aimed(`spinney handover ${item.worktreeId} --agent <name>`)}`),
  ]
    .filter(Boolean)
    .join('\n')
}
