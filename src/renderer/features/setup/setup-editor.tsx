import {
  ArrowLeft,
  Ellipsis,
  FlaskConical,
  RotateCcw,
  ShieldCheck,
  Sparkles,
  TriangleAlert,
  Undo2,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type { Project } from '../../../shared/methods/projects.ts'
import type { SetupView } from '../../../shared/methods/setup.ts'
import { call } from '../../host/client.ts'
import { machineLabel } from '../../host/places.ts'
import { fetchHost, useHost } from '../../host/queries.ts'
import { useView } from '../../host/views.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { CodeSpans } from '../../ui/code-spans.tsx'
import { ask } from '../../ui/dialog.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { PageBody } from '../../ui/field.tsx'
import { Menu } from '../../ui/menu.tsx'
import { toast } from '../../ui/toast.ts'
import { useWork } from '../../ui/use-work.ts'
import { approveSetup } from '../approval/index.ts'
import { useProject } from '../navigation/index.ts'
import { endDetour, useDetour } from './detour.ts'
import { BLANK_DRAFT, toDraft, toForm, type SetupForm } from './form.ts'
import { SetupFields } from './setup-fields.tsx'
import { AskAgentButton, SetupProposal } from './setup-proposal.tsx'
import { saveForTeam } from './team-save.tsx'
import { failuresOf, TrialPanel, tryDraft, useTrial } from './trial.tsx'

function describeSource(source: SetupView['source'] | undefined, where: string): string {
  if (source === undefined) return 'What a new worktree needs before it can run.'
  if (source === null) return 'Proposed from what is in the repository. Not saved yet.'
  return source === 'local' ? `Saved on ${where}.` : `Read from ${source}.`
}

function ProjectSetup({ project: { id: projectId, name } }: { project: Project }): ReactNode {
  const { data: setup, error, refetch } = useHost('setup.show', { projectId })
  const proposal = useHost('setup.propose', setup?.source === null ? { projectId } : null).data
  const [edits, setEdits] = useView(`setup-draft:${projectId}`)
  const where = machineLabel({ projectId })
  const work = useWork()
  const trying = useWork()
  const trial = useTrial(projectId)
  const detour = useDetour(({ detour }) => (detour?.projectId === projectId ? detour : null))
  const saved = setup?.source === null ? proposal?.draft : setup
  // Edits that an earlier release stored lack the newer fields.
  const form = edits
    ? { ...toForm(saved ?? BLANK_DRAFT), ...(JSON.parse(edits) as SetupForm) }
    : saved && toForm(saved)
  const notes = [...(setup?.warnings ?? []), ...(proposal?.notes ?? [])]

  const save = (where: 'local' | 'repository'): void =>
    work.start(async () => {
      if (!form) return
      const draft = toDraft(form)
      await (where === 'local'
        ? call('setup.save', { projectId, draft, where })
        : saveForTeam(projectId, draft))
      await fetchHost('setup.show', { projectId })
      setEdits('')
      toast('Setup saved', where === 'repository' ? 'Commit .spinney/worktree.json to share it.' : undefined)
      if (detour) endDetour()
    })

  async function forgetLocal(): Promise<void> {
    if (
      !(await ask(`Drop ${where}’s setup?`, 'The repository’s own file applies again, if it has one.', {
        'Drop it': 'danger',
      }))
    )
      return
    await call('setup.forgetLocal', { projectId })
    setEdits('')
  }

  return (
    <PageBody
      title={`Setup of ${name}`}
      summary={edits ? 'You have unsaved changes.' : describeSource(setup?.source, where)}
      actions={
        <>
          <Menu
            trigger={<IconButton icon={Ellipsis} label="More" />}
            items={[
              {
                label: 'Propose one from the repository',
                icon: Sparkles,
                run: async () =>
                  setEdits(JSON.stringify(toForm((await call('setup.propose', { projectId })).draft))),
              },
              !!edits && { label: 'Discard my changes', icon: Undo2, run: () => setEdits('') },
              setup?.source === 'local' && {
                label: `Drop ${where}’s setup`,
                icon: RotateCcw,
                run: forgetLocal,
              },
            ]}
          />
          <Button
            icon={FlaskConical}
            disabled={!form || Boolean(trial?.controller)}
            title="Runs it in two scratch worktrees, without saving it"
            onClick={() => form && trying.start(() => tryDraft(projectId, toDraft(form)))}
          >
            Try it
          </Button>
          <Button
            disabled={!form || work.busy}
            title="Writes .spinney/worktree.json"
            onClick={() => save('repository')}
          >
            Save for the team
          </Button>
          <Button variant="primary" disabled={!form || work.busy} onClick={() => save('local')}>
            Save on {where}
          </Button>
        </>
      }
    >
      <FailureNote
        className="sticky top-0 z-10 mb-2 bg-card!"
        failure={work.failure ?? trying.failure}
        onDismiss={work.failure ? work.dismiss : trying.dismiss}
      />
      {detour && (
        <Button variant="link" icon={ArrowLeft} className="h-7" onClick={endDetour}>
          {detour.label}
        </Button>
      )}
      <FailureNote failure={error} actions={[{ label: 'Read it again', run: refetch }]} />
      {notes.map((warning) => (
        <p key={warning} className="flex gap-2 py-1 text-muted select-text">
          <TriangleAlert className="mt-0.5" />
          <span>
            <CodeSpans text={warning} />
          </span>
        </p>
      ))}
      {setup && !setup.trusted && (
        <div className="mt-2 flex items-center gap-2.5 rounded-lg border border-attention/40 p-2 pl-3">
          <ShieldCheck className="text-attention" />
          <span className="flex-1">These commands are not approved yet.</span>
          <Button onClick={() => work.start(() => approveSetup(projectId))}>Review and approve</Button>
        </div>
      )}
      {form && (
        <TrialPanel projectId={projectId} draft={toDraft(form)}>
          {trial && (
            <AskAgentButton
              projectId={projectId}
              tried={{ draft: trial.draft, failure: failuresOf(trial) }}
            />
          )}
        </TrialPanel>
      )}
      <SetupProposal
        offers={!trial}
        projectId={projectId}
        onUse={(draft) => setEdits(JSON.stringify(toForm({ ...saved, ...draft })))}
      />
      {form && (
        <SetupFields
          patterns={setup?.patterns ?? []}
          form={form}
          onChange={(change) => setEdits(JSON.stringify({ ...form, ...change }))}
        />
      )}
    </PageBody>
  )
}

export function SetupEditor(): ReactNode {
  const project = useProject()
  return project ? (
    <ProjectSetup key={project.id} project={project} />
  ) : (
    <PageBody title="Setup" summary="Add a repository first; each has its own setup." />
  )
}
