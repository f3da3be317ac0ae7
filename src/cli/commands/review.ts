import { hasCode } from '../../shared/errors.ts'
import type { Output } from '../../shared/contract.ts'
import { count, plainText } from '../../shared/text.ts'
import type { Context, Register } from '../context.ts'
import { aimed, safe, styled, warn } from '../format.ts'

interface Options {
  agent?: string
  model?: string
  permissionMode?: string
}

/** The reviewer outlives its host, and so does the wait for it. */
async function outcome(context: Context, worktreeId: string): Promise<Output<'opinions.wait'>> {
  const onItem = (detail: string): void =>
    void process.stderr.write(aimed(`The reviewer waits: ${safe(detail)}. See \`spinney inbox\`.\n`))
  try {
    return await context.call('opinions.wait', { worktreeId }, { onItem })
  } catch (error) {
    if (!hasCode(error, 'host-lost')) throw error
    await context.disconnect()
    return outcome(context, worktreeId)
  }
}

export const register: Register = (program, context) => {
  program
    .command('review')
    .description('have a second agent read a worktree’s diff against its task, and print what it finds')
    .argument('<wt>', 'a worktree’s branch or path')
    .option('--agent <name>', 'by default that of the role `check`, else the default agent')
    .option('--model <name>', 'its model')
    .option('--permission-mode <mode>', 'by default, ask')
    .action(async (name: string, choice: Options) => {
      const { id: worktreeId } = await context.worktree(name)
      await context.call('opinions.ask', { worktreeId, ...choice })
      // The review then ends as stopped.
      process.once('SIGINT', () => void context.call('opinions.cancel', { worktreeId }).catch(() => {}))
      const { reviewer, state, summary, tree, current, comments } = await outcome(context, worktreeId)
      const findings = comments.map(({ path, firstLine, line, text }) => ({
        path,
        line: firstLine,
        endLine: line,
        text,
      }))
      if (!current)
        warn(
          'Files changed during the review, so it is about earlier ones. If the reviewer changed them, Undo the last turn in the Git card brings them back.',
        )
      if (state === 'failed') process.exitCode = 1
      context.print({ reviewer, state, tree, current, summary, findings }, () =>
        [
          styled(
            'dim',
            safe(
              state === 'done' ? `${count(findings.length, 'finding')} by a model (${reviewer})` : reviewer,
            ),
          ),
          plainText(summary),
          ...findings.map(
            ({ path, line, text }) => `${styled('bold', safe(`${path}:${line}`))}\n${plainText(text)}`,
          ),
        ]
          .filter(Boolean)
          .join('\n\n'),
      )
    })
}
