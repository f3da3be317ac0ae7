import { GitFork, History, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Scope } from '../../../shared/methods/review.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { call } from '../../host/client.ts'
import { useHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { CardFooter } from '../../ui/card-footer.tsx'
import { ask } from '../../ui/dialog.tsx'
import { withApproval } from '../approval/index.ts'
import { runCommand, useCommands } from '../commands/index.ts'
import { useSummary } from '../worktrees/index.ts'
import type { Finish } from './use-finish.ts'

async function trustFork({ id: worktreeId, projectId, source }: Worktree): Promise<void> {
  const body =
    'Your ignored files, such as .env, are copied in, and the setup and Git’s hooks run its code with your rights.'
  if (await ask(`Trust this pull request from ${source?.fork?.repository}?`, body, { Trust: 'primary' }))
    await withApproval(projectId, () => call('creation.trustFork', { worktreeId }))
}

/** The lines at the foot of the card, about the checkout itself. */
export function Notices({
  worktree,
  scope,
  finish,
}: {
  worktree: Worktree
  scope: Scope
  finish: Finish
}): ReactNode {
  const { id: worktreeId, base, source } = worktree
  const turn = useHost('review.undoable', { worktreeId }).data?.turn ?? 'none'
  const diverged = useSummary(worktree)?.baseDiverged ?? false
  const fork = source?.fork?.trusted === false && source.fork
  useCommands([
    fork && { id: 'git.trustFork', label: 'Trust this fork', icon: GitFork, run: () => trustFork(worktree) },
    diverged && {
      id: 'git.reconcile',
      label: `Reconcile ${base} with its remote`,
      run: () => finish.work.start(() => call('merge.reconcileBase', { worktreeId })),
    },
  ])
  const link = (label: string, command: string): ReactNode => (
    <Button variant="link" className="ml-1.5" disabled={finish.work.busy} onClick={() => runCommand(command)}>
      {label}
    </Button>
  )
  return (
    <>
      {scope === 'turn' && (turn === 'done' || turn === 'undone') && (
        <CardFooter
          status={{
            icon: History,
            tone: 'muted',
            word: turn === 'done' ? 'The last turn that changed files' : 'This turn is undone',
          }}
        >
          {turn === 'done' ? link('Undo turn', 'review.undoTurn') : link('Redo turn', 'review.redoTurn')}
        </CardFooter>
      )}
      {fork && (
        <CardFooter
          status={{ icon: GitFork, tone: 'attention', word: `From the fork ${fork.repository}` }}
          detail="nothing has run"
        >
          {link('Trust', 'git.trustFork')}
        </CardFooter>
      )}
      {diverged && (
        <CardFooter
          status={{ icon: TriangleAlert, tone: 'attention', word: `${base} and its remote have diverged` }}
        >
          {link('Reconcile', 'git.reconcile')}
        </CardFooter>
      )}
    </>
  )
}
