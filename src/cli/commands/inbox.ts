import { isNews } from '../../shared/kinds.ts'
import type { Register } from '../context.ts'
import { describeItem } from '../inbox-items.ts'

export const register: Register = (program, context) => {
  program
    .command('inbox')
    .description('list what waits for you, in every project')
    .action(async () => {
      const items = await context.call('inbox.list', {})
      const questionsFirst = items.toSorted((a, b) => Number(isNews(a)) - Number(isNews(b)))
      context.print(
        items,
        () =>
          questionsFirst.map(describeItem).join('\n\n') ||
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
