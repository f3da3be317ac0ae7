import { SpinneyError } from '../../shared/errors.ts'
import { firstLine } from '../../shared/text.ts'
import type { Register } from '../context.ts'
import { table } from '../format.ts'

export const register: Register = (program, context) => {
  program
    .command('prompts')
    .description('list your saved prompts and the repository’s, or print one')
    .argument('[name]', 'where both have one of this name, yours is printed')
    .action(async (name: string | undefined) => {
      const all = await context.call('prompts.list', { projectId: (await context.project()).id })
      if (name === undefined) {
        const rows = all.map((each) => [each.name, each.source, each.problem ?? firstLine(each.text, 80)])
        return context.print(all, () =>
          table(
            ['Name', 'From', 'Begins with'],
            rows,
            'No saved prompts. Put Markdown files in .spinney/prompts.',
          ),
        )
      }
      const prompt = all.find((each) => each.name === name.normalize())
      if (!prompt)
        throw new SpinneyError(
          'prompt-not-found',
          `There is no prompt “${name}”.`,
          'Run `spinney prompts` to see them.',
        )
      if (prompt.problem)
        throw new SpinneyError(
          'invalid-input',
          `The prompt “${name}” cannot be used. ${prompt.problem}`,
          'Mend its file.',
        )
      context.print(prompt, () => prompt.text)
    })
}
