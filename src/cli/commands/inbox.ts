import { isNews } from '../../shared/kinds.ts'
import type { Evidence } from '../../shared/methods/evidence.ts'
import type { InboxItem } from '../../shared/methods/inbox.ts'
import type { Register } from '../context.ts'
import { describeItem } from '../inbox-items.ts'
import { surveyOf } from '../survey.ts'

export const register: Register = (program, context) => {
  program
    .command('inbox')
    .description('list what waits for you, in every project')
    .action(async () => {
      const asked = await context.call('inbox.list', {})
      const finished = asked.filter(({ kind }) => kind === 'finished')
      const surveys = await Promise.all(
        [...new Set(finished.map(({ projectId }) => projectId))].map((projectId) =>
          surveyOf(context, projectId),
        ),
      )
      const evidenceOf = (item: InboxItem): Evidence | undefined =>
        finished.includes(item)
          ? surveys.flat().find(({ worktreeId }) => worktreeId === item.worktreeId)
          : undefined
      const items = asked.map((item) => {
        const { checks, changes, flags } = evidenceOf(item) ?? {}
        return {
          ...item,
          checks: checks && { result: checks.result, current: checks.current },
          changes,
          flags,
        }
      })
      const questionsFirst = asked.toSorted((a, b) => Number(isNews(a)) - Number(isNews(b)))
      context.print(
        items,
        () =>
          questionsFirst.map((item) => describeItem(item, evidenceOf(item))).join('\n\n') ||
          (process.stdout.isTTY ? 'Nothing waits for you.' : ''),
      )
    })

  program
    .command('answer')
    .description('answer an item of the inbox')
    .argument('<id>')
    .argument('<choice>', 'one of the item’s choices, or your own words where it takes them')
    .argument('[more...]', 'further answers, where it takes several')
    .action(async (id: string, choice: string, more: string[]) => {
      await context.call('inbox.answer', { id, choice, more })
      context.print({ id, choice, ...(more.length > 0 && { more }) }, () => 'Answered.')
    })
}
