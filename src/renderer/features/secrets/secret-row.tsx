import { GitBranch, KeyRound, Pencil, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Project } from '../../../shared/methods/projects.ts'
import type { Grant, Secret } from '../../../shared/methods/secrets.ts'
import { on } from '../../host/client.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { ask } from '../../ui/dialog.tsx'
import { Badge } from '../../ui/status.tsx'
import { clockTime } from '../../ui/time.ts'
import { attempt } from '../../ui/toast.ts'
import { grantSecret } from './grant-dialog.tsx'
import { editSecret } from './secret-dialog.tsx'

async function deleteSecret({ id, name }: Secret, machine: string): Promise<void> {
  const loss =
    'Its value is deleted from the keychain and cannot be brought back. Whatever is using it is ended.'
  if (await ask(`Delete ${name}?`, loss, { Delete: 'danger' }))
    await on(machine).call('secrets.delete', { id })
}

function termsOf({ expiresAt, always, running }: Grant): string {
  return [
    `${expiresAt > Date.now() ? 'until' : 'expired at'} ${clockTime(expiresAt)}`,
    always ? 'never asks' : 'asks before each command',
    ...(running.length > 0 ? [`in use by ${running.join(', ')}`] : []),
  ].join(' · ')
}

function purposeOf({ api }: Secret): string {
  return api
    ? [api.origin, api.methods.join(', '), api.paths.join(', ')].filter(Boolean).join(' · ')
    : 'For commands and apps'
}

/** `project` is the one that it belongs to, or for a shared secret the one that is open. */
export function SecretRow({
  secret,
  project,
  machine,
}: {
  secret: Secret
  project: Project | undefined
  machine: string
}): ReactNode {
  const { id, name, projectId, grants } = secret
  return (
    <li className="border-b border-line py-2.5">
      <div className="flex items-center gap-2.5">
        <KeyRound className="text-muted" />
        <div className="min-w-0 flex-1">
          <div className="flex items-center gap-2">
            <span className="truncate font-mono font-semibold">{name}</span>
            <Badge>{projectId ? (project?.name ?? 'A removed project') : 'All projects'}</Badge>
          </div>
          <div className="truncate text-xs text-muted">{purposeOf(secret)}</div>
        </div>
        {project && (
          <Button aria-label={`Grant ${name}`} onClick={() => attempt(() => grantSecret(secret, project.id))}>
            Grant
          </Button>
        )}
        <IconButton
          icon={Pencil}
          label={`Edit ${name}`}
          onClick={() => attempt(() => editSecret(project, secret))}
        />
        <IconButton
          icon={Trash2}
          label={`Delete ${name}`}
          onClick={() => attempt(() => deleteSecret(secret, machine))}
        />
      </div>
      {grants.map((grant) => (
        <div
          key={grant.id}
          className="mt-2 ml-6 flex h-7.5 items-center gap-2 rounded-lg bg-raised px-2.5 text-xs"
        >
          <GitBranch className="text-accent" />
          <span className="truncate font-medium">{grant.holder}</span>
          <span className="flex-1 truncate text-muted">{termsOf(grant)}</span>
          <Button
            variant="link"
            onClick={() => attempt(() => on(machine).call('secrets.revoke', { id, grantId: grant.id }))}
          >
            Revoke
          </Button>
        </div>
      ))}
    </li>
  )
}
