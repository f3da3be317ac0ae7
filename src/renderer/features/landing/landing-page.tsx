import { PlaneLanding, TriangleAlert } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { isOver } from '../../../shared/kinds.ts'
import { describeMembers, memberName } from '../../../shared/members.ts'
import type { Clash, Forecast } from '../../../shared/methods/conflicts.ts'
import type { Landing } from '../../../shared/methods/landing.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { count, listSome } from '../../../shared/text.ts'
import { useHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { Field, PageBody, Section } from '../../ui/field.tsx'
import { Checkbox } from '../../ui/toggles.tsx'
import { useWork } from '../../ui/use-work.ts'
import { useCommands } from '../commands/index.ts'
import { ClashView, TellButton, useForecast, useTaskClashes } from '../conflicts/index.ts'
import { openWorktree, useProject } from '../navigation/index.ts'
import { NumberSetting, SwitchSetting } from '../settings/index.ts'
import { useLinkedWorktrees } from '../worktrees/index.ts'
import { addChecks, queueLanding } from './actions.ts'
import { Afterwards, LandingLine } from './landing-notice.tsx'
import { LANDING_STATUS } from './status.ts'

/** Thirty worktrees can clash in 435 ways, and each open pair costs a merge. */
const OPEN_PAIRS = 3

function Pair({
  projectId,
  clash,
  startsOpen,
}: {
  projectId: string
  clash: Clash
  startsOpen: boolean
}): ReactNode {
  const [open, setOpen] = useState(startsOpen)
  return (
    <li className="flex flex-col gap-2 py-1.5">
      <div className="flex items-center gap-2">
        <TriangleAlert className="text-attention" />
        <span className="min-w-0 flex-1 truncate">
          <span className="font-medium">{clash.a}</span> and <span className="font-medium">{clash.b}</span>
          <span className="text-muted"> · {listSome(clash.files, 3)}</span>
        </span>
        <Button variant="link" className="mr-1" aria-expanded={open} onClick={() => setOpen(!open)}>
          {open ? 'Hide' : 'Show'}
        </Button>
        <TellButton clash={clash} />
      </div>
      {open && <ClashView projectId={projectId} clash={clash} />}
    </li>
  )
}

/** The base and the earlier branches that it would conflict with. */
function blockers({ id }: Worktree, earlier: Worktree[], { pairs }: Forecast): string[] {
  const isEarlier = (other: string | null): boolean =>
    other === null || earlier.some((each) => each.id === other)
  return pairs.flatMap(({ a, b, aId, bId }) =>
    aId === id && isEarlier(bId) ? [b] : bId === id && isEarlier(aId) ? [a] : [],
  )
}

/** A landing that failed at this very commit says more than the forecast does. */
function Outlook({
  worktree,
  landing,
  ...here
}: {
  worktree: Worktree
  after: string[]
  landing: Landing | undefined
}): ReactNode {
  const elsewhere = useTaskClashes(worktree).filter(({ member }) => member.id !== worktree.id)
  const after = [
    ...here.after,
    ...elsewhere.map(({ member, clash }) => `${clash.b} in ${memberName(member)}`),
  ]
  const [tone, text] =
    after.length > 0
      ? ['text-attention', `Conflicts with ${listSome(after, 2)}`]
      : landing && landing.state !== 'landed'
        ? ['text-failed', `Its last landing: ${LANDING_STATUS[landing.state].word.toLowerCase()}`]
        : ['text-muted', 'Merges cleanly']
  return <span className={`max-w-[45%] truncate text-xs ${tone}`}>{text}</span>
}

function Overview({ project: { id: projectId, name } }: { project: Project }): ReactNode {
  const forecast = useForecast(projectId)
  const worktrees = useLinkedWorktrees(projectId)
  const landings = useHost('landing.list', { projectId }).data ?? []
  const checks = useHost('setup.show', { projectId }).data?.checks
  const [choices, setChoices] = useState<Record<string, boolean>>({})
  const work = useWork()

  const order = (forecast?.order ?? []).flatMap(
    (branch) => worktrees.find((each) => each.branch === branch) ?? [],
  )
  const rows = order
    .map((worktree, index) => ({
      worktree,
      after: forecast ? blockers(worktree, order.slice(0, index), forecast) : [],
    }))
    .filter(
      ({ worktree }) => !landings.some((landing) => landing.worktreeId === worktree.id && !isOver(landing)),
    )
  const chosen = rows.map(({ worktree }) => worktree.id).filter((id) => choices[id])
  const land = (): void => work.start(() => queueLanding(projectId, chosen).then(() => setChoices({})))
  useCommands([
    chosen.length > 0 && {
      id: 'landing.chosen',
      label: `Land ${count(chosen.length, 'worktree')}`,
      icon: PlaneLanding,
      run: land,
    },
  ])
  const bases = [...new Set(landings.filter(({ state }) => state === 'landed').map(({ base }) => base))]

  return (
    <PageBody
      title="Landing"
      summary={`What will conflict in ${name}, and a queue that tests each merge before it lands.`}
      actions={
        <Button
          variant="primary"
          icon={PlaneLanding}
          disabled={chosen.length === 0}
          busy={work.busy}
          onClick={land}
        >
          {chosen.length > 0 ? `Land ${chosen.length}` : 'Land'}
        </Button>
      }
    >
      <FailureNote className="mt-2" failure={work.failure} />
      {landings.length > 0 && (
        <Section title="Queue">
          <ul className="overflow-hidden rounded-lg border border-line">
            {landings.map((landing) => (
              <li key={landing.worktreeId} className="first:-mt-px">
                <LandingLine landing={landing} name={landing.branch} />
              </li>
            ))}
          </ul>
          <div className="mt-2 flex gap-2 empty:hidden">
            {bases.map((base) => (
              <Afterwards key={base} projectId={projectId} base={base} variant="plain" />
            ))}
          </div>
        </Section>
      )}
      <Section
        title="Suggested order"
        hint="Those that disturb the fewest others come first. Tick the ones to land."
      >
        {forecast && rows.length === 0 && (
          <p className="text-muted">No worktree has anything left to land.</p>
        )}
        <ol>
          {rows.map(({ worktree, after }, index) => (
            <li key={worktree.id} className="flex h-8.5 items-center gap-3 border-b border-line">
              <Checkbox
                hideLabel
                label={`Land ${worktree.title}`}
                checked={choices[worktree.id] ?? false}
                onChange={(on) => setChoices({ ...choices, [worktree.id]: on })}
              />
              <span className="w-4 text-right text-muted tabular-nums">{index + 1}</span>
              <button
                type="button"
                className="truncate font-medium hover:underline"
                onClick={() => openWorktree(worktree)}
              >
                {worktree.title}
              </button>
              <span className="min-w-0 flex-1 truncate text-xs text-muted">
                {[
                  worktree.branch !== worktree.title && worktree.branch,
                  worktree.members && describeMembers(worktree.members),
                ]
                  .filter(Boolean)
                  .join(' · ')}
              </span>
              <Outlook
                worktree={worktree}
                after={after}
                landing={landings.find(({ worktreeId }) => worktreeId === worktree.id)}
              />
            </li>
          ))}
        </ol>
        {forecast?.skipped.map(({ branch, why }) => (
          <p key={branch} className="mt-2 text-xs text-muted">
            {branch} is left out. {why}
          </p>
        ))}
      </Section>
      <Section
        title="Coming conflicts"
        hint="From real merges of every pair, uncommitted and untracked work included."
      >
        {forecast?.pairs.length === 0 && <p className="text-muted">None now.</p>}
        <ul>
          {forecast?.pairs.map((clash, index) => (
            <Pair
              key={`${clash.aId} ${clash.bId}`}
              projectId={projectId}
              clash={clash}
              startsOpen={index < OPEN_PAIRS}
            />
          ))}
        </ul>
      </Section>
      <Section title="Checks">
        <Field
          label={checks?.length === 0 ? 'No checks are configured' : 'Run before each landing'}
          hint={
            checks?.length === 0 ? (
              'Until there are some, a landing is not tested.'
            ) : (
              <code className="whitespace-pre-wrap">{checks?.join('\n')}</code>
            )
          }
        >
          <Button onClick={() => addChecks(projectId)}>{checks?.length === 0 ? 'Add checks' : 'Edit'}</Button>
        </Field>
        <NumberSetting
          name="checkMinutes"
          label="Time limit"
          hint="Checks that take longer are stopped, and count as failed."
          unit="minute"
          options={[5, 10, 30, 60, 120, 240]}
        />
        <SwitchSetting
          name="sendFailuresBack"
          label="Send failures back by themselves"
          hint="A conflict or a failed check goes to the branch’s agent without a click."
        />
      </Section>
    </PageBody>
  )
}

export function LandingPage(): ReactNode {
  const project = useProject()
  if (!project || project.missing)
    return (
      <PageBody
        title="Landing"
        summary="Add a repository to see its coming conflicts and its landing queue."
      />
    )
  return <Overview key={project.id} project={project} />
}
