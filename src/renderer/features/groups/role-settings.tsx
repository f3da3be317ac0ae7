import type { ReactNode } from 'react'
import type { Input } from '../../../shared/contract.ts'
import type { Role } from '../../../shared/methods/groups.ts'
import { call } from '../../host/client.ts'
import { hostQuery, queryClient, useHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { PageBody, Section } from '../../ui/field.tsx'
import { attempt } from '../../ui/toast.ts'
import { Checkbox } from '../../ui/toggles.tsx'
import { AgentOptions, useInstalledAgents } from '../agents/index.ts'
import { useProject } from '../navigation/index.ts'

const ABOUT: Record<Role['name'], [title: string, when: string]> = {
  plan: ['Plan', 'Splits a goal into tasks, and plans each task of a file.'],
  implement: ['Implement', 'Codes one task, and mends it.'],
  check: ['Check', 'Reviews the diffs against their requirements.'],
  debug: ['Debug', 'Runs when a lane has failed twice.'],
  research: ['Research', 'Runs before a task for which the plan asks a question.'],
}

function RoleFields({
  projectId,
  role: { name, prompt, source, choice },
}: {
  projectId: string
  role: Role
}): ReactNode {
  const [usual] = useInstalledAgents({ projectId }) ?? []
  const [title, when] = ABOUT[name]
  function update(changes: Partial<Input<'roles.update'>>): void {
    // At once, so that typing a model's name is not undone while the host answers.
    const shown = (roles: Role[] = []): Role[] =>
      roles.map((role) => (role.name === name ? { ...role, choice: changes.choice ?? choice } : role))
    queryClient.setQueryData(hostQuery('roles.list', { projectId }).queryKey, shown)
    attempt(() => call('roles.update', { projectId, name, ...changes }))
  }
  return (
    <Section title={title} hint={source.includes('/') ? `${when} Its prompt is from ${source}.` : when}>
      <textarea
        key={prompt}
        aria-label={`${title} prompt`}
        className="input field-sizing-content w-full resize-none px-3 py-2"
        defaultValue={prompt}
        onBlur={({ target }) =>
          target.value.trim() !== prompt && update({ prompt: target.value.trim() || null })
        }
      />
      <div className="mt-1 flex min-h-7.5 flex-wrap items-center gap-2">
        {usual && (
          <Checkbox
            label="Its own agent"
            checked={Boolean(choice.agent)}
            onChange={(own) => update({ choice: own ? { agent: usual.name } : {} })}
          />
        )}
        {choice.agent && (
          <AgentOptions
            place={{ projectId }}
            required
            value={choice}
            onChange={(next) => update({ choice: next })}
          />
        )}
        {source === 'local' && (
          <Button variant="link" className="ml-auto" onClick={() => update({ prompt: null })}>
            Reset the prompt
          </Button>
        )}
      </div>
    </Section>
  )
}

export function RoleSettings(): ReactNode {
  const project = useProject()
  const { data: roles = [], error } = useHost('roles.list', project ? { projectId: project.id } : null)
  if (!project) return <PageBody title="Roles" summary="Add a repository first; each has its own roles." />
  return (
    <PageBody
      title={`Roles of ${project.name}`}
      summary="Who does what in a group. To share a prompt, commit it as .spinney/roles/<role>.md."
    >
      <FailureNote failure={error} />
      {roles.map((role) => (
        <RoleFields key={role.name} projectId={project.id} role={role} />
      ))}
    </PageBody>
  )
}
