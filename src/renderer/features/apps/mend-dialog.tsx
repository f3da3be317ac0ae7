import type { ReactNode } from 'react'
import { appLabel } from '../../../shared/members.ts'
import type { AppStatus, Mend } from '../../../shared/methods/apps.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { call } from '../../host/client.ts'
import { Button } from '../../ui/button.tsx'
import { CodeSpans } from '../../ui/code-spans.tsx'
import { Dialog, showDialog } from '../../ui/dialog.tsx'
import { sendToAgent } from '../agents/index.ts'
import { withApproval } from '../approval/index.ts'
import { goTo, openPage } from '../navigation/index.ts'
import { saveInPlace } from '../setup/index.ts'
import { ownerOf, startApps } from './apps.ts'

const LABELS: Record<Mend['kind'], string> = {
  'pass-port': 'Pass the port',
  'ask-agent': 'Ask the agent',
  'one-at-a-time': 'Run one at a time',
}

function MendDialog({
  app,
  mends,
  choose,
}: {
  app: AppStatus
  mends: Mend[]
  choose: (mend: Mend | 'edit') => void
}): ReactNode {
  return (
    <Dialog
      wide
      title={app.trouble?.text ?? app.name}
      actions={<Button onClick={() => choose('edit')}>Edit the setup</Button>}
    >
      <p className="text-muted">
        Until it takes its own port, worktrees can get in each other’s way, or call each other’s code.
      </p>
      <ul className="flex flex-col divide-y divide-line rounded-lg border border-line">
        {mends.map((mend, index) => (
          <li key={mend.kind} className="flex items-center gap-3 p-2.5 pl-3">
            <span className="min-w-0 flex-1 wrap-anywhere">
              <CodeSpans text={mend.detail} />
            </span>
            <Button className="w-36" variant={index === 0 ? 'primary' : 'plain'} onClick={() => choose(mend)}>
              {LABELS[mend.kind]}
            </Button>
          </li>
        ))}
      </ul>
    </Dialog>
  )
}

/** Offers the ways out for an app that does not take its port, and carries out the chosen one. */
export async function mendApp(worktree: Worktree, app: AppStatus): Promise<void> {
  const { worktreeId, projectId } = ownerOf(worktree, app)
  const mends = await withApproval(projectId, () => call('apps.mends', { worktreeId, name: app.name }))
  const chosen = await showDialog<Mend | 'edit'>((close) => (
    <MendDialog app={app} mends={mends} choose={close} />
  ))
  if (!chosen) return
  if (chosen === 'edit') {
    goTo({ projectId, worktreeId })
    return openPage('settings', 'setup')
  }
  const { message: text, draft } = chosen
  if (text)
    return sendToAgent(worktreeId, 'the request', () =>
      call('agents.send', { worktreeId, text, lasting: true }),
    )
  if (draft) await saveInPlace(projectId, draft)
  await call('apps.stop', { worktreeId, name: app.name })
  await startApps(worktree, appLabel(app))
}
