import { randomUUID } from 'node:crypto'
import { hasCode, SpinneyError } from '../../shared/errors.ts'
import type { TerminalOutput } from '../../shared/methods/terminals.ts'
import type { Context, Register } from '../context.ts'

/** Ctrl+] */
const DETACH_KEY = '\x1d'
const CLEAR = '\x1b[0m\x1b[2J\x1b[H'
/** Leaves the alternate screen, and switches off the mouse, focus and paste modes that the agent may have set. */
const RESTORE = '\x1b[0m\x1b[?25h\x1b[?1047l\x1b[?1000;1002;1003;1004;1006;2004l\x1b[?1l\r\n'

async function join(context: Context, terminalId: string): Promise<number | null> {
  const { stdin, stdout } = process
  const from = { terminalId, client: randomUUID() }
  const leave = new AbortController()
  const tell = (call: Promise<unknown>): void => void call.catch(() => leave.abort())
  const resize = (): void => {
    if (stdout.columns > 1)
      tell(context.call('terminals.resize', { ...from, cols: stdout.columns, rows: stdout.rows }))
  }
  const type = (data: string): void => {
    const [typed = '', ...afterDetach] = data.split(DETACH_KEY)
    // A pipe can supply keys without end, and faster than the host takes them.
    if (!stdin.isTTY) stdin.pause()
    tell(context.call('terminals.write', { ...from, data: typed }).then(() => stdin.resume()))
    if (afterDetach.length > 0) leave.abort()
  }
  let viewerId = 0
  let exitCode: number | null = null
  const onItem = (output: TerminalOutput): void => {
    if (output.type === 'exit') {
      exitCode = output.exitCode
      leave.abort()
    } else if (output.type === 'screen') {
      viewerId = output.viewerId
      // After a break in the link, the host has forgotten it.
      resize()
      if (!context.json) stdout.write((stdout.isTTY ? CLEAR : '') + output.data)
    } else if (output.type === 'data') {
      const acknowledge = (): void =>
        tell(context.call('terminals.acknowledge', { terminalId, viewerId, chars: output.data.length }))
      stdout.write(context.json ? '' : output.data, acknowledge)
    }
  }

  if (stdin.isTTY) stdin.setRawMode(true)
  stdin.setEncoding('utf8').on('data', type)
  stdout.on('resize', resize)
  resize()
  try {
    await context.call('terminals.attach', from, { signal: leave.signal, onItem })
  } catch (error) {
    if (!hasCode(error, 'cancelled')) throw error
  } finally {
    if (stdin.isTTY) stdin.setRawMode(false)
    stdin.destroy()
    if (stdout.isTTY) stdout.write(RESTORE)
  }
  return exitCode
}

export const register: Register = (program, context) => {
  program
    .command('attach')
    .description('join the terminal of a worktree’s agent; Ctrl+] leaves it running')
    .argument('<wt>', 'a worktree’s branch or path')
    .action(async (name: string) => {
      const worktree = await context.worktree(name)
      const agents = await context.call('agents.list', { worktreeId: worktree.id })
      const terminalId = (agents.findLast(({ pid }) => pid !== null) ?? agents.at(-1))?.terminalId
      if (!terminalId)
        throw new SpinneyError(
          'agent-not-found',
          `No agent is running in ${worktree.title}.`,
          'Start or resume one there.',
        )
      const exitCode = await join(context, terminalId)
      context.print({ exitCode }, () =>
        exitCode === null ? 'Detached.' : `\nThe agent exited with code ${exitCode}.`,
      )
    })
}
