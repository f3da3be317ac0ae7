import { Bot, FolderPlus, GitBranch, GitMerge, Trees } from 'lucide-react'
import type { ReactNode } from 'react'
import { listSome } from '../../../shared/text.ts'
import { desktop } from '../../host/client.ts'
import { Button } from '../../ui/button.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { useWork } from '../../ui/use-work.ts'
import { useInstalledAgents } from '../agents/index.ts'
import { openPage } from '../navigation/index.ts'
import { addMachineAndProject, chooseProject } from './actions.ts'

const STEPS = [
  {
    icon: GitBranch,
    title: 'Describe a task',
    text: 'It gets its own branch, folder, dependencies and ports.',
  },
  { icon: Bot, title: 'Let agents work', text: 'Side by side, and on after you close the window.' },
  { icon: GitMerge, title: 'Review and merge', text: 'Read the diff, try the app, then merge it.' },
]

export function FirstRun(): ReactNode {
  const work = useWork()
  const agents = useInstalledAgents(null)
  return (
    <div className="flex h-full flex-col items-center justify-center-safe overflow-y-auto rounded-card border border-line bg-card p-8 text-center">
      <Trees className="size-11 text-accent" strokeWidth={1.4} />
      <h1 className="mt-3 text-2xl font-semibold tracking-tight">Welcome to Spinney</h1>
      <p className="mt-1 text-sm text-muted">Run many coding agents at once, each in its own Git worktree.</p>
      <Button
        variant="primary"
        icon={FolderPlus}
        className="mt-6 h-9 px-4"
        busy={work.busy}
        onClick={() => work.start(chooseProject)}
      >
        Choose a repository
      </Button>
      <p className="mt-2.5 text-xs text-muted">
        Or {!desktop.inBrowser && 'drop its folder here, or '}run <code className="text-text">spinney .</code>{' '}
        inside it.{' '}
        <Button variant="link" onClick={() => work.start(addMachineAndProject)}>
          Is it on another machine?
        </Button>
      </p>
      <FailureNote className="mt-4 max-w-lg" failure={work.failure} />
      <ol className="mt-10 grid max-w-2xl grid-cols-3 gap-3 text-left">
        {STEPS.map(({ icon: Icon, title, text }) => (
          <li key={title} className="rounded-card border border-line p-4">
            <p className="flex items-center gap-2 font-semibold">
              <Icon className="text-accent" />
              {title}
            </p>
            <p className="mt-1 text-muted">{text}</p>
          </li>
        ))}
      </ol>
      <p className="mt-6 h-5 text-xs text-muted">
        {agents &&
          (agents.length > 0
            ? `Agents found: ${listSome(agents.map(({ label }) => label))}. `
            : 'No coding agent is installed yet. ')}
        {agents?.length === 0 && (
          <Button variant="link" onClick={() => openPage('settings', 'agents')}>
            See how to get one
          </Button>
        )}
      </p>
    </div>
  )
}
