import type { ReactNode } from 'react'
import { cancelled, hasCode } from '../../../shared/errors.ts'
import type { SetupView } from '../../../shared/methods/setup.ts'
import { revealed } from '../../../shared/text.ts'
import { call } from '../../host/client.ts'
import { knownProjects } from '../../host/projects.ts'
import { fetchHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog, showDialog } from '../../ui/dialog.tsx'

function ApprovalDialog({
  setup,
  name,
  approve,
}: {
  setup: SetupView
  name?: string
  approve: () => void
}): ReactNode {
  return (
    <Dialog
      wide
      title={name ? `Approve the commands of ${name}` : 'Approve this repository’s commands'}
      actions={
        <Button variant="primary" onClick={approve}>
          Approve
        </Button>
      }
    >
      <p className="text-muted">
        They come from{' '}
        {setup.source === 'local' ? (
          'the setup saved on this machine'
        ) : (
          <code className="text-text">{setup.source}</code>
        )}{' '}
        and run with your rights. You are asked again if they change.
      </p>
      {setup.approval.map(({ label, text }, index) => (
        <div key={index}>
          <h3 className="mb-1 text-xs font-medium text-muted">{revealed(label)}</h3>
          <pre className="rounded-lg border border-line bg-raised px-3 py-2 text-xs whitespace-pre-wrap wrap-anywhere select-text">
            {revealed(text)}
          </pre>
        </div>
      ))}
    </Dialog>
  )
}

/** Shows the setup's commands unless they are approved already. Fails with `cancelled` if the user declines. */
export async function approveSetup(projectId: string, name?: string): Promise<void> {
  const setup = await fetchHost('setup.show', { projectId })
  if (setup.trusted) return
  if (
    !(await showDialog<boolean>((close) => (
      <ApprovalDialog setup={setup} name={name} approve={() => close(true)} />
    )))
  )
    throw cancelled()
  try {
    await call('setup.trust', { projectId, digest: setup.digest })
  } catch (error) {
    if (!hasCode(error, 'setup-changed')) throw error
    await approveSetup(projectId, name)
  }
}

/** Runs a call that may need the setup's commands, asking for approval when the host wants it. */
export async function withApproval<Result>(
  projectIds: string | string[],
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work()
  } catch (error) {
    if (!hasCode(error, 'setup-not-trusted')) throw error
    const all = [projectIds].flat()
    for (const id of all)
      await approveSetup(
        id,
        all.length > 1 ? knownProjects().find((project) => project.id === id)?.name : undefined,
      )
    return work()
  }
}
