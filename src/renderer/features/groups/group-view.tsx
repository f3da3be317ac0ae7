import { ChartColumn, Ellipsis, LayoutGrid } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { Group } from '../../../shared/methods/groups.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { firstLine } from '../../../shared/text.ts'
import { useHost } from '../../host/queries.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { Menu } from '../../ui/menu.tsx'
import { StatusBadge } from '../../ui/status.tsx'
import { attempt } from '../../ui/toast.ts'
import { useInView } from '../agents/index.ts'
import { ThreadView } from '../backlog/index.ts'
import { useCommands } from '../commands/index.ts'
import { onKeys } from '../git-card/index.ts'
import { AgentGrid } from '../grid/index.ts'
import { Item, useInbox } from '../inbox/index.ts'
import { formatTokens, UsageTable } from '../usage/index.ts'
import { groupActions } from './group-actions.ts'
import { laneActions } from './lane-actions.ts'
import { LaneGraph } from './lane-graph.tsx'
import { LanePanel, useHasForge } from './lane-panel.tsx'
import { GROUP_STATUS } from './status.ts'

const CARD = 'rounded-card border border-line bg-card'
const TABS = ['Lanes', 'Live', 'Usage'] as const

function Lanes({ group }: { group: Group }): ReactNode {
  const [chosen, setChosen] = useState<string>()
  const lane = group.lanes.find(({ id }) => id === chosen) ?? group.lanes[0]
  const hasForge = useHasForge(group)
  const actions = lane ? laneActions(group, lane, hasForge) : []
  useCommands(actions.map((action) => ({ ...action, detail: lane?.title })))
  if (!lane) return null
  const keys = onKeys({ l: actions.find(({ id }) => id === 'lane.land')?.run })
  return (
    // A menu or dialog inside is a portal, whose keys are not meant for the lane.
    <div
      className="flex min-h-0 flex-1 flex-col gap-2"
      onKeyDown={(event) => event.currentTarget.contains(event.target as Node) && keys(event)}
    >
      <div className={`max-h-[45%] shrink-0 overflow-auto p-3 ${CARD}`}>
        <LaneGraph group={group} current={lane.id} onSelect={setChosen} />
      </div>
      <LanePanel key={lane.id} group={group} lane={lane} />
    </div>
  )
}

function Variations({ group }: { group: Group }): ReactNode {
  const shown = group.lanes.filter(({ skipped, worktreeId }) => !skipped || worktreeId)
  const hasForge = useHasForge(group)
  useCommands(
    shown.flatMap((lane) =>
      laneActions(group, lane, hasForge).map((action) => ({
        ...action,
        id: `${action.id}.${lane.id}`,
        detail: lane.branch,
      })),
    ),
  )
  const keys = onKeys({
    l: shown.flatMap((lane) => laneActions(group, lane, hasForge)).find(({ id }) => id === 'lane.land')?.run,
  })
  return (
    <div
      className="flex min-h-0 flex-1 gap-2 overflow-x-auto"
      onKeyDown={(event) => event.currentTarget.contains(event.target as Node) && keys(event)}
    >
      {shown.map((lane) => (
        <LanePanel key={lane.id} group={group} lane={lane} />
      ))}
    </div>
  )
}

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

function Plan({ group, checkout }: { group: Group; checkout: Worktree }): ReactNode {
  const thread = useHost('threads.list', { projectId: group.projectId }).data?.find(
    ({ id }) => id === group.threadId,
  )
  return (
    <div className={`min-h-0 flex-1 overflow-y-auto px-4 pt-1 pb-4 ${CARD}`}>
      {thread && <ThreadView thread={thread} checkout={checkout} />}
    </div>
  )
}

export function GroupView({ group, checkout }: { group: Group; checkout: Worktree }): ReactNode {
  const [tab, setTab] = useState<(typeof TABS)[number]>('Lanes')
  const usage = useHost('usage.summary', { agentIds: group.agentIds }, { keepPrevious: true }).data
  const { questions } = useInbox(({ agentId }) => group.agentIds.includes(agentId ?? ''))
  const actions = groupActions(group)
  useInView(group.id)
  useCommands([
    ...actions,
    ...TABS.map((name) => ({ id: `group.tab.${name}`, label: `Group: ${name}`, run: () => setTab(name) })),
  ])
  const tokens = `${formatTokens(usage?.total.tokens ?? 0)}${group.budget ? ` of ${formatTokens(group.budget)}` : ''} tokens`
  const hasPlan = group.state === 'proposed' || group.state === 'planned'

  function body(): ReactNode {
    if (tab === 'Usage')
      return (
        <div tabIndex={0} className={`min-h-0 flex-1 overflow-y-auto px-4 py-2 ${CARD}`}>
          {usage && usage.models.length > 0 ? (
            <UsageTable usage={usage} parts={usage.worktrees} />
          ) : (
            <Empty
              icon={ChartColumn}
              title="No tokens counted yet"
              hint="Claude Code, Codex, OpenCode and Gemini report theirs."
            />
          )}
        </div>
      )
    if (tab === 'Lanes' && hasPlan) return <Plan group={group} checkout={checkout} />
    if (tab === 'Live' || group.lanes.length === 0) return <Live group={group} />
    return group.kind === 'variations' ? <Variations group={group} /> : <Lanes group={group} />
  }

  return (
    <div className="flex min-w-0 flex-1 flex-col gap-2">
      <div className={`shrink-0 px-4 pt-3 ${CARD}`}>
        <div className="flex items-center gap-2">
          <h1 title={group.goal} className="truncate text-[15px] font-semibold">
            {firstLine(group.goal)}
          </h1>
          <StatusBadge status={GROUP_STATUS[group.state]} />
          <span className="flex-1" />
          {actions.map(
            ({ id, shown, icon, label, run }) =>
              shown && (
                <Button key={id} variant={shown} icon={icon} onClick={() => attempt(run)}>
                  {label}
                </Button>
              ),
          )}
          <Menu
            trigger={<IconButton icon={Ellipsis} label="Group actions" />}
            items={actions.filter(({ shown }) => !shown)}
          />
        </div>
        <p className="text-xs text-muted wrap-anywhere select-text">
          {[
            `Onto ${group.base}`,
            (group.budget || usage?.total.tokens) && tokens,
            group.note,
            ...group.warnings,
          ]
            .filter(Boolean)
            .join(' · ')}
        </p>
        <div className="mt-1 flex gap-4">
          {TABS.map((name) => (
            <button
              key={name}
              type="button"
              aria-pressed={name === tab}
              className="h-8 border-b-2 border-transparent text-muted hover:text-text aria-pressed:border-accent aria-pressed:text-text"
              onClick={() => setTab(name)}
            >
              {name === 'Lanes' && hasPlan ? 'Plan' : name}
            </button>
          ))}
        </div>
      </div>
      {questions.length > 0 && (
        <ul
          aria-label="Its agents’ prompts"
          className="max-h-[35%] shrink-0 overflow-y-auto rounded-card border border-attention/60 bg-card"
        >
          {questions.map((item) => (
            <Item key={item.id} item={item} />
          ))}
        </ul>
      )}
      {body()}
    </div>
  )
}
