import { ArrowDownToLine, ArrowUpFromLine, X } from 'lucide-react'
import { Suspense, useState, type ReactNode } from 'react'
import { isOver } from '../../../shared/kinds.ts'
import type { Landing } from '../../../shared/methods/landing.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { count } from '../../../shared/text.ts'
import { call } from '../../host/client.ts'
import { useHost } from '../../host/queries.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { CardFooter, reveal } from '../../ui/card-footer.tsx'
import { classes } from '../../ui/classes.ts'
import { useInView } from '../../ui/in-view.ts'
import { Log } from '../../ui/log.tsx'
import { StatusBadge } from '../../ui/status.tsx'
import { attempt } from '../../ui/toast.ts'
import { useSending } from '../agents/index.ts'
import { useCommands } from '../commands/index.ts'
import { ConflictBadge } from '../conflicts/index.ts'
import { Terminal } from '../terminal/index.ts'
import { pushBase, sendBack, updateOthers, useLanding } from './actions.ts'
import { isForAgent, landingStatus } from './status.ts'

/** A row has room for one: how its landing stands, or else its coming conflicts. */
export function LandingBadge({ worktree }: { worktree: Worktree }): ReactNode {
  const landing = useLanding(worktree)
  if (!landing || landing.state === 'landed') return <ConflictBadge worktree={worktree} />
  return <StatusBadge status={landingStatus(landing)} />
}

/** What is left to do once something has landed on a base. */
export function Afterwards({
  projectId,
  base,
  name,
  variant,
}: {
  projectId: string
  base: string
  /** The repository, where a landing has moved several. */
  name?: string

  variant: 'link' | 'plain'
}): ReactNode {
  const { behind = 0, unpushed = 0 } = useHost('landing.offers', { projectId, base }).data ?? {}
  const key = name ? `${name}.${base}` : base
  const commands = [
    behind > 0 && {
      id: `landing.update.${key}`,
      label: `Update ${count(behind, 'other worktree')}${name ? ` of ${name}` : ''}`,
      icon: ArrowDownToLine,
      run: () => updateOthers(projectId, base),
    },
    unpushed > 0 && {
      id: `landing.push.${key}`,
      label: `Push ${name ?? base}`,
      icon: ArrowUpFromLine,
      run: () => pushBase(projectId, base),
    },
  ].filter((command) => command !== false)
  useCommands(commands)
  return commands.map(({ id, label, run }) => (
    <Button key={id} variant={variant} onClick={() => attempt(run)}>
      {label}
    </Button>
  ))
}

function Output({ landing: { terminalId, output, detail } }: { landing: Landing }): ReactNode {
  if (terminalId)
    return (
      <div ref={reveal} className="flex h-48 shrink-0 flex-col">
        <Suspense>
          <Terminal key={terminalId} terminalId={terminalId} />
        </Suspense>
      </div>
    )
  return <Log ref={reveal} className="mx-3 mb-3" text={output || detail} />
}

/** One landing: how it stands, what can be done about it, and its output. */
export function LandingLine({
  landing,
  name,
  children,
}: {
  landing: Landing
  name?: string
  children?: ReactNode
}): ReactNode {
  const { worktreeId, state, detail, sentBack, branch } = landing
  const [shown, setShown] = useState(false)
  const sending = useSending(worktreeId, 'the failure')
  const status = landingStatus(landing)
  useInView(`landing:${worktreeId}`)
  const hasOutput = state !== 'queued' && state !== 'landed'
  const cancel = (): Promise<void> => call('landing.cancel', { worktreeId })
  useCommands([
    !isOver(landing) && {
      id: `landing.cancel.${worktreeId}`,
      label: `Cancel the landing of ${branch}`,
      icon: X,
      run: cancel,
    },
  ])
  // An ending is told by its own sentence.
  const words = isOver(landing) ? [name, detail] : [name, status.word, detail]
  return (
    <>
      <CardFooter status={{ ...status, word: words.filter(Boolean).join(' · ') }}>
        <div
          className={classes(
            'flex items-center gap-x-3.5',
            landing.members && 'max-w-1/2 flex-wrap justify-end',
          )}
        >
          {children}
          {hasOutput && (
            <Button variant="link" aria-expanded={shown} onClick={() => setShown(!shown)}>
              {shown ? 'Hide' : 'Details'}
            </Button>
          )}
          {isForAgent(landing) && (
            <Button variant="link" busy={sending} onClick={() => attempt(() => sendBack(worktreeId))}>
              {sentBack ? 'Send again' : 'Send to agent'}
            </Button>
          )}
        </div>
        <IconButton
          icon={X}
          label={isOver(landing) ? 'Clear' : 'Cancel the landing'}
          className="-mr-1"
          onClick={() => attempt(cancel)}
        />
      </CardFooter>
      {shown && hasOutput && <Output landing={landing} />}
    </>
  )
}

/** At the foot of the Git card. */
export function LandingNotice({ worktree }: { worktree: Worktree }): ReactNode {
  const landing = useLanding(worktree)
  // A paused update is the answer to a landing's conflict, and has its own notice.
  const paused = useHost('review.branch', landing?.state === 'conflict' ? { worktreeId: worktree.id } : null)
    .data?.operation
  return (
    landing &&
    !paused && (
      <section aria-label="Landing" className="flex shrink-0 flex-col">
        <LandingLine landing={landing}>
          {landing.state === 'landed' && !landing.members && (
            <Afterwards projectId={landing.projectId} base={landing.base} variant="link" />
          )}
          {landing.state === 'landed' &&
            landing.members
              ?.filter(({ result }) => result === 'landed')
              .map(({ projectId, base, name }) => (
                <Afterwards key={projectId} projectId={projectId} base={base} name={name} variant="link" />
              ))}
        </LandingLine>
      </section>
    )
  )
}
