import { ChartColumn, LayoutGrid } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { Group } from '../../../shared/methods/groups.ts'
import type { UsageSummary } from '../../../shared/methods/usage.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { machineOf } from '../../host/places.ts'
import { useHost, useHostOn } from '../../host/queries.ts'
import { Empty } from '../../ui/empty.tsx'
import { useInView } from '../../ui/in-view.ts'
import { useCommands } from '../commands/index.ts'
import { AgentGrid } from '../grid/index.ts'
import { Item, useInbox } from '../inbox/index.ts'
import { usePage } from '../navigation/index.ts'
import { UsageTable } from '../usage/index.ts'
import { GroupHeader } from './group-header.tsx'
import { GroupPlan } from './group-plan.tsx'
import { Lanes } from './lanes.tsx'
import { Variations } from './variations.tsx'

const CARD = 'rounded-card border border-line bg-card'
const TABS = ['Lanes', 'Live', 'Usage'] as const
type Tab = (typeof TABS)[number]

function Live({ group }: { group: Group }): ReactNode {
  const agents =
    useHost('agents.list', { projectId: group.projectId }).data?.filter(
      ({ id, terminalId }) => terminalId && group.agentIds.includes(id),
    ) ?? []
  if (agents.length > 0) return <AgentGrid agents={agents} />
  return (
    <div className={`min-h-0 flex-1 ${CARD}`}>
      <Empty icon={LayoutGrid} title="None of its agents is running" hint={group.note} />
    </div>
  )
}

function Usage({ usage }: { usage: UsageSummary | undefined }): ReactNode {
  return (
    <div tabIndex={0} className={`min-h-0 flex-1 overflow-y-auto px-4 py-2 ${CARD}`}>
      {usage && usage.models.length > 0 ? (
        <UsageTable usage={usage} parts={usage.worktrees} />
      ) : (
        <Empty icon={ChartColumn} title="No tokens counted yet" hint="None of its agents has reported any." />
      )}
    </div>
  )
}

/** Side by side where there is room, so that two take the height of one. */
function Prompts({ group }: { group: Group }): ReactNode {
  const { questions } = useInbox(({ agentId }) => group.agentIds.includes(agentId ?? ''))
  if (questions.length === 0) return null
  return (
    <ul
      aria-label="Its agents’ prompts"
      className="grid max-h-[45%] shrink-0 auto-rows-max grid-cols-[repeat(auto-fit,minmax(20rem,1fr))] gap-2 overflow-y-auto *:rounded-card *:border! *:border-attention/60! *:bg-card"
    >
      {questions.map((item) => (
        <Item key={item.id} item={item} />
      ))}
    </ul>
  )
}

export function GroupView({
  group,
  groups,
  checkout,
}: {
  group: Group
  groups: Group[]
  checkout: Worktree
}): ReactNode {
  const place = usePage()
  const [chosen, setChosen] = useState<{ tab: Tab; at: typeof place }>()
  // Being led to a lane brings the lanes back.
  const tab = chosen && (chosen.at === place || !place.lane) ? chosen.tab : 'Lanes'
  const setTab = (next: Tab): void => setChosen({ tab: next, at: place })
  const usage = useHostOn(
    machineOf(group),
    'usage.summary',
    { agentIds: group.agentIds },
    { keepPrevious: true },
  ).data
  const hasPlan = group.state === 'proposed' || group.state === 'planned'
  useInView(...group.agentIds)
  useInView(
    tab === 'Lanes' && group.id,
    ...(tab === 'Lanes' ? group.lanes : []).map(({ worktreeId }) => `landing:${worktreeId}`),
  )
  useCommands(
    TABS.map((name) => ({ id: `group.tab.${name}`, label: `Group: ${name}`, run: () => setTab(name) })),
  )

  function body(): ReactNode {
    if (tab === 'Usage') return <Usage usage={usage} />
    if (tab === 'Lanes' && hasPlan) return <GroupPlan group={group} checkout={checkout} />
    return tab === 'Live' || group.lanes.length === 0 ? <Live group={group} /> : <Variations group={group} />
  }
  const tabs = TABS.map((name) => (
    <button
      key={name}
      type="button"
      aria-pressed={name === tab}
      className="h-8 border-b-2 border-transparent text-muted hover:text-text aria-pressed:border-accent aria-pressed:text-text"
      onClick={() => setTab(name)}
    >
      {name === 'Lanes' && hasPlan ? 'Plan' : name}
    </button>
  ))
  const prompts = <Prompts group={group} />
  return (
    <div className="flex h-full flex-col gap-2">
      <GroupHeader
        group={group}
        groups={groups}
        checkout={checkout}
        tokens={usage?.total.tokens ?? 0}
        tabs={tabs}
      />
      {tab === 'Lanes' && group.lanes.length > 0 && group.kind !== 'variations' ? (
        <Lanes group={group} below={prompts} />
      ) : (
        <>
          {body()}
          {prompts}
        </>
      )}
    </div>
  )
}
