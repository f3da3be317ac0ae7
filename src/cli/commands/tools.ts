import { once } from 'node:events'
import { writeFile } from 'node:fs/promises'
import { resolve } from 'node:path'
import type { Call, MethodName } from '../../shared/contract.ts'
import { hasCode, SpinneyError } from '../../shared/errors.ts'
import type { Worktree } from '../../shared/methods/worktrees.ts'
import type { RawCall } from '../../shared/peer.ts'
import { plainText } from '../../shared/text.ts'
import type { Register } from '../context.ts'
import { safe } from '../format.ts'
import { readJsonInput } from '../json-input.ts'
import { inputTooLong } from '../standard-input.ts'

const SUBMIT_TRIES = 5
const MAX_MCP_BYTES = 10 * 1024 * 1024

/** Each method, with the keys that show that it is meant. */
const HAND_INS: Partial<Record<MethodName, string[]>> = {
  'groups.submitPlan': ['tasks'],
  'groups.submitVerdicts': ['verdicts'],
  'opinions.submit': ['findings'],
  'tasks.finish': ['summary'],
  'proposals.submit': ['include', 'setup', 'run', 'cleanup', 'checks', 'env'],
}

export const register: Register = (program, context) => {
  const here = async (): Promise<{ worktreeId: string }> => ({ worktreeId: (await context.worktree()).id })

  program
    .command('mcp')
    .description('serve the agents’ tools over MCP on standard input and output, for the current checkout')
    .action(async () => {
      const [{ createToolServer }, { StdioServerTransport }] = await Promise.all([
        import('../../sockets/tool-server.ts'),
        import('@modelcontextprotocol/sdk/server/stdio.js'),
      ])
      const calls: Promise<unknown>[] = []
      const call: RawCall = (...request) => {
        const result = (context.call as RawCall)(...request)
        calls.push(result.catch(() => {}))
        return result
      }
      // The transport bounds each message, and closes at one that is longer.
      const transport = new StdioServerTransport(process.stdin, process.stdout, {
        maxBufferSize: MAX_MCP_BYTES,
      })
      const overflowed = new Promise<never>((_resolve, reject) => {
        transport.onclose = () => reject(inputTooLong('A message', '10 MiB'))
      })
      const { id, projectId } = await context.worktree()
      async function current(): Promise<Worktree> {
        const listed = (await (call as Call)('worktrees.list', { projectId })).find((each) => each.id === id)
        return listed ?? context.worktree()
      }
      await createToolServer(call, current).connect(transport)
      await Promise.race([once(process.stdin, 'end'), overflowed]).finally(() => process.stdin.destroy())
      // A script may close the input right after its last request.
      await new Promise(setImmediate)
      await Promise.all(calls)
    })

  program
    .command('submit')
    .description(
      'for agents: hand in a plan, verdicts, a review, a summary or a proposed setup, as JSON on standard input',
    )
    .action(async () => {
      const input = await readJsonInput()
      const [method] = Object.entries(HAND_INS).find(([, keys]) => keys.some((key) => key in input)) ?? []
      if (!method)
        throw new SpinneyError(
          'invalid-input',
          'That is no plan, verdict, review, summary or setup.',
          'Give `tasks`, `verdicts`, `findings`, `summary`, or the keys of a setup.',
        )
      // Handing in twice does no harm, and a lane must not fail because the host was restarted at this moment.
      for (let tries = 1; ; tries++) {
        try {
          await (context.call as RawCall)(method, { ...input, ...(await here()) })
          break
        } catch (error) {
          if (!hasCode(error, 'host-lost') || tries === SUBMIT_TRIES) throw error
          await context.disconnect()
        }
      }
      context.print({ accepted: true }, () => 'Accepted.')
    })

  program
    .command('notify')
    .description('show the user a short notification about the current checkout')
    .argument('<message>')
    .action(async (message: string) => {
      await context.call('agents.notify', { ...(await here()), message })
      context.print({ message }, () => '')
    })

  program
    .command('briefing')
    .description('print what an agent in the current checkout is told')
    .action(async () => {
      const text = await context.call('agents.briefing', await here())
      context.print(text, () => plainText(text))
    })

  const browser = program.command('browser').description('look at the current checkout’s Browser card')
  browser
    .command('screenshot')
    .description('save a picture of the page')
    .argument('<file>', 'a PNG file to write')
    .action(async (file: string) => {
      const { png } = await context.call('browser.screenshot', await here())
      await writeFile(file, Buffer.from(png, 'base64'))
      context.print({ path: resolve(file) }, () => safe(resolve(file)))
    })
  browser
    .command('console')
    .description('print what the page has logged since it loaded')
    .action(async () => {
      const text = await context.call('browser.console', await here())
      context.print(text, () => plainText(text))
    })
}
