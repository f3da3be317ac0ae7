import { useState, type ReactNode } from 'react'
import type { Project } from '../../../shared/methods/projects.ts'
import type { Secret } from '../../../shared/methods/secrets.ts'
import { on } from '../../host/client.ts'
import { machineOf } from '../../host/places.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog, showDialog } from '../../ui/dialog.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { Labelled } from '../../ui/labelled.tsx'
import { toast } from '../../ui/toast.ts'
import { Checkbox } from '../../ui/toggles.tsx'
import { useWork } from '../../ui/use-work.ts'

const CODE = 'input font-mono text-xs'
const listIn = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean)

function SecretDialog({
  project,
  secret,
  close,
}: {
  project?: Project
  secret?: Secret
  close: () => void
}): ReactNode {
  const [form, setForm] = useState({
    name: secret?.name ?? '',
    value: '',
    origin: secret?.api?.origin ?? '',
    header: secret?.api?.header ?? 'Authorization',
    format: secret?.api?.format ?? 'Bearer {value}',
    methods: secret?.api?.methods.join(', ') ?? '',
    paths: secret?.api?.paths.join(', ') ?? '',
  })
  const [shared, setShared] = useState(false)
  const work = useWork()
  const field = (key: keyof typeof form, label: string, placeholder: string = ''): ReactNode => (
    <Labelled label={label}>
      <input
        className={CODE}
        spellCheck={false}
        placeholder={placeholder}
        value={form[key]}
        onChange={(event) => setForm({ ...form, [key]: event.target.value })}
      />
    </Labelled>
  )
  async function save(): Promise<void> {
    const { name, value, origin, header, format, methods, paths } = form
    const projectId = secret ? secret.projectId : shared ? null : (project?.id ?? null)
    const { warnings } = await on(machineOf(projectId ? { projectId } : null)).call('secrets.set', {
      name: name.trim(),
      projectId,
      value: value.trim() || undefined,
      api: origin.trim() ? { origin, header, format, methods: listIn(methods), paths: listIn(paths) } : null,
      isNew: !secret,
    })
    close()
    for (const warning of warnings) toast('Saved, but it is short', warning)
  }

  return (
    <Dialog
      wide
      title={secret ? `Edit ${secret.name}` : 'Add a secret'}
      onSubmit={() => work.start(save)}
      actions={
        <Button
          type="submit"
          variant="primary"
          busy={work.busy}
          disabled={!secret && !(form.name.trim() && form.value.trim())}
        >
          Save
        </Button>
      }
    >
      {!secret && field('name', 'Name', 'STRIPE_KEY')}
      <Labelled label={secret ? 'New value' : 'Value'}>
        {/* Not a password field, which would drop the line breaks of a pasted key. */}
        <textarea
          className={`${CODE} field-sizing-content max-h-24 resize-none py-1.5 not-placeholder-shown:[-webkit-text-security:disc]`}
          spellCheck={false}
          placeholder={
            secret
              ? 'Leave it empty to keep the current one'
              : 'It goes to the keychain, and is never shown again'
          }
          value={form.value}
          onChange={(event) => setForm({ ...form, value: event.target.value })}
        />
      </Labelled>
      {!secret && project && (
        <Checkbox
          label={`For all projects, not only ${project.name}`}
          checked={shared}
          onChange={setShared}
        />
      )}
      <div className="mt-1 border-t border-line pt-3">
        <h3 className="font-medium">Its API (recommended)</h3>
        <p className="text-xs text-muted">
          Spinney adds the key to requests for this one address, so no process of an agent’s ever has it.
        </p>
      </div>
      {field('origin', 'Address', 'https://api.stripe.com')}
      {form.origin && (
        <div className="grid grid-cols-2 gap-3">
          {field('header', 'Header')}
          {field('format', 'Its text')}
          {field('methods', 'Only these methods', 'Any')}
          {field('paths', 'Only below these paths', 'Any')}
        </div>
      )}
      <FailureNote failure={work.failure} />
    </Dialog>
  )
}

export function editSecret(project: Project | undefined, secret?: Secret): Promise<void> {
  return showDialog((close) => <SecretDialog project={project} secret={secret} close={close} />)
}
