import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Handlers } from '../../../shared/method.ts'
import type { terminalMethods } from '../../../shared/methods/terminals.ts'
import { isOnlyReports } from '../../../shared/terminal-reports.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { loginShell, newId } from '../../platform/system/index.ts'
import { TerminalSizes } from '../../platform/terminals/index.ts'
import { present, type Worktrees } from '../worktrees/index.ts'
import type { Environments } from './environments.ts'

type Deps = Foundations & { worktrees: Worktrees; environments: Environments }

/** Holds a folder for each pasted file. */
export const attachmentsFolder = (home: string): string => join(home, 'attachments')

export function terminalHandlers({
  terminals,
  worktrees,
  environments,
  events,
  background,
  home,
}: Deps): Handlers<typeof terminalMethods> {
  const sizes = new TerminalSizes(terminals)
  terminals.changes.on(({ type, terminal }) => {
    if (type === 'activity') return
    events.changed('terminals', { worktreeId: terminal.worktreeId })
    // A shell that failed keeps its card, so that the reason can be read.
    if (type === 'exited' && terminal.kind === 'shell' && terminal.exitCode === 0)
      background.run('Closing a terminal', terminals.forget(terminal.id))
  })
  return {
    'terminals.list': ({ worktreeId }) => terminals.list(worktreeId),
    async 'terminals.open'({ worktreeId }) {
      const worktree = present(worktrees.get(worktreeId))
      const env = await environments.forTerminal(worktree)
      return terminals.start({
        worktreeId,
        kind: 'shell',
        name: 'Terminal',
        argv: loginShell(env),
        cwd: worktree.path,
        env,
      })
    },
    'terminals.attach'({ terminalId: id, client, ...viewer }, { signal, emit }) {
      const view = (): Promise<void> => terminals.call('attach', { id, ...viewer }, { signal, onItem: emit })
      return client ? sizes.whileShown(id, { client, tell: emit }, view) : view()
    },
    'terminals.acknowledge': ({ terminalId: id, ...rest }) => terminals.call('acknowledge', { id, ...rest }),
    'terminals.write'({ terminalId, client, data }) {
      if (client && !isOnlyReports(data)) sizes.noteTyping(terminalId, client)
      return terminals.type(terminalId, data)
    },
    async 'terminals.resize'({ terminalId, client, takesOver, ...size }) {
      await sizes.resize(terminalId, client, size)
      if (client && takesOver) sizes.noteTyping(terminalId, client)
    },
    'terminals.busyWith': ({ terminalId }) => terminals.busyWith(terminalId),
    'terminals.close': ({ terminalId }) => terminals.close(terminalId),
    async 'attachments.save'({ name, base64 }) {
      const folder = join(attachmentsFolder(home), newId())
      const path = join(
        folder,
        name
          .replace(/[^\p{L}\p{N}._-]+/gu, '-')
          .slice(-60)
          .replace(/^[.-]+/, '') || 'attachment',
      )
      await mkdir(folder, { recursive: true })
      await writeFile(path, Buffer.from(base64, 'base64'))
      return path
    },
  }
}
