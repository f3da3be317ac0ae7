import { diffLines } from 'diff'
import type { ReactNode } from 'react'
import { cancelled } from '../../../shared/errors.ts'
import type { Replacement, SetupDraft } from '../../../shared/methods/setup.ts'
import { call } from '../../host/client.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog, showDialog } from '../../ui/dialog.tsx'

const OWN_FILE = '.spinney/worktree.json'

function ReplacementDialog({ file, before, after, save }: Replacement & { save: () => void }): ReactNode {
  return (
    <Dialog
      wide
      title="Replace the team’s setup?"
      actions={
        <Button variant="primary" onClick={save}>
          Replace it
        </Button>
      }
    >
      <p className="text-muted">
        {file === OWN_FILE ? 'This is what changes in ' : 'Spinney will no longer read '}
        <code className="text-text">{file}</code>
        {file === OWN_FILE ? '.' : ', which stays as it is. This is what changes.'}
      </p>
      <pre
        tabIndex={0}
        className="overflow-y-auto rounded-lg border border-line bg-raised py-2 text-xs whitespace-pre-wrap wrap-anywhere select-text"
      >
        {diffLines(before, after).map(({ value, added, removed }, index) => (
          <span
            key={index}
            className={`block px-3 ${added ? 'bg-accent/10' : removed ? 'bg-failed/10' : 'text-muted'}`}
          >
            {value.trimEnd().replace(/^/gm, added ? '+ ' : removed ? '− ' : '  ')}
          </span>
        ))}
      </pre>
    </Dialog>
  )
}

/** Writes the repository's file, after showing what that replaces. Fails with `cancelled` if the user declines. */
export async function saveForTeam(projectId: string, draft: SetupDraft): Promise<void> {
  const replacement = await call('setup.replacement', { projectId, draft })
  const { file, before, after } = replacement
  const asks = file !== null && (before !== after || file !== OWN_FILE)
  if (
    asks &&
    !(await showDialog<boolean>((close) => <ReplacementDialog {...replacement} save={() => close(true)} />))
  )
    throw cancelled()
  await call('setup.save', { projectId, draft, where: 'repository', replaces: before })
}

/** Saves a changed setup where it comes from. Another tool's file is never written, so this machine keeps that one. */
export async function saveInPlace(projectId: string, draft: SetupDraft): Promise<void> {
  const { source } = await call('setup.show', { projectId })
  await (source === OWN_FILE
    ? saveForTeam(projectId, draft)
    : call('setup.save', { projectId, draft, where: 'local' }))
}
