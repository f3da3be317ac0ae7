import {
  ArchiveRestore,
  Cpu,
  FolderGit2,
  FolderMinus,
  FolderPlus,
  GitBranch,
  House,
  Plus,
  Send,
  Server,
  SunMoon,
  Trash2,
  Zap,
} from 'lucide-react'
import { flushSync } from 'react-dom'
import { SHORTCUTS } from '../../shared/shortcuts.ts'
import { openBroadcast } from '../features/broadcast/index.ts'
import { pickAndRestore } from '../features/cleanup/index.ts'
import { openPalette, runCommand, useCommands } from '../features/commands/index.ts'
import { openNewWorktree } from '../features/creation/index.ts'
import { openAutomation } from '../features/evidence/index.ts'
import { newGroupCommands } from '../features/groups/index.ts'
import { openHeavyQueue } from '../features/heavy/index.ts'
import {
  closeWorktree,
  goTo,
  openPage,
  openWorktree,
  usePage,
  useProject,
} from '../features/navigation/index.ts'
import {
  addMachineAndProject,
  chooseProject,
  chooseProjectOn,
  removeProject,
} from '../features/projects/index.ts'
import { updateSettings, useTheme } from '../features/settings/index.ts'
import { useLinkedWorktrees } from '../features/worktrees/index.ts'
import { useOtherMachines } from '../host/machines.ts'
import { projectLabel, useProjects } from '../host/projects.ts'
import { PAGES } from './pages.ts'
import { SETTINGS_PARTS } from './settings-parts.ts'

const OPENS_CARD = ['card.terminal', 'card.agent', 'card.git', 'card.browser', 'file.open']

/** A covered board offers no commands, so these uncover it first. */
const UNDER_A_PAGE = SHORTCUTS.filter(({ command }) => OPENS_CARD.includes(command)).map(
  ({ command, label }) => ({
    id: command,
    label,
    run: () => {
      flushSync(() => openPage(null))
      runCommand(command)
    },
  }),
)

/** The commands that work whatever is on screen. */
export function useWindowCommands(): void {
  const projects = useProjects() ?? []
  const machines = useOtherMachines()
  const project = useProject()
  const worktrees = useLinkedWorktrees(project && !project.missing ? project.id : null)
  const otherTheme = useTheme() === 'dark' ? 'light' : 'dark'

  const covered = usePage(({ page }) => page !== null)

  useCommands([
    ...(covered && project ? UNDER_A_PAGE : []),
    covered && { id: 'card.close', label: 'Close this page', run: () => openPage(null) },
    { id: 'palette.open', label: 'Search or run a command', run: openPalette },
    ...(project
      ? [
          {
            id: 'worktree.new',
            label: 'New worktree',
            keywords: 'create task workspace branch',
            icon: Plus,
            run: () => openNewWorktree(project.id),
          },
          {
            id: 'worktree.fromIssue',
            label: 'Start from an issue',
            icon: Plus,
            run: () => openNewWorktree(project.id, null, 'issue'),
          },
          {
            id: 'worktree.fromPull',
            label: 'Start from a pull request',
            icon: Plus,
            run: () => openNewWorktree(project.id, null, 'pull'),
          },
          {
            id: 'agent.broadcast',
            label: 'Message several agents',
            icon: Send,
            run: () => openBroadcast(project.id),
          },
          ...newGroupCommands(project.id),
          { id: 'automation.open', label: 'Automatic checks', icon: Zap, run: () => openAutomation(project) },
          { id: 'worktree.close', label: 'Main checkout', icon: House, run: () => closeWorktree(project.id) },
          {
            id: 'project.remove',
            label: `Take ${project.name} off the rail`,
            keywords: 'forget remove delete project repository',
            icon: FolderMinus,
            run: () => removeProject(project),
          },
        ]
      : []),
    ...worktrees.map((worktree, index) => ({
      id: `worktree.open.${index + 1}`,
      label: worktree.title,
      detail: worktree.branch ?? undefined,
      icon: GitBranch,
      run: () => openWorktree(worktree),
    })),
    ...projects.map((each) => ({
      id: `project.open.${each.id}`,
      label: projectLabel(each),
      detail: 'Project',
      icon: FolderGit2,
      run: () => goTo({ projectId: each.id }),
    })),
    {
      id: 'project.add',
      label: 'Add a repository',
      keywords: 'open new project folder clone',
      icon: FolderPlus,
      run: chooseProject,
    },
    ...machines.map(({ name }) => ({
      id: `project.add.${name}`,
      label: `Add a repository on ${name}`,
      icon: FolderPlus,
      run: () => chooseProjectOn(name),
    })),
    {
      id: 'machine.add',
      label: 'Add a machine',
      detail: 'Over SSH',
      icon: Server,
      run: addMachineAndProject,
    },
    {
      id: 'worktree.restore',
      label: 'Restore a worktree',
      detail: 'Recently deleted',
      keywords: 'trash bin undo recover undelete',
      icon: ArchiveRestore,
      run: pickAndRestore,
    },
    project !== undefined && {
      id: 'worktree.cleanUp',
      label: 'Clean up worktrees',
      keywords: 'trash remove delete prune stale archive disk space',
      icon: Trash2,
      run: () => openPage('settings', 'worktrees'),
    },
    { id: 'heavy.open', label: 'Show the machine’s queue', icon: Cpu, run: openHeavyQueue },
    ...PAGES.map(({ id, title, icon }) => ({
      id: `${id}.open`,
      label: title,
      icon,
      run: () => openPage(id),
    })),
    ...SETTINGS_PARTS.map(({ id, title, keywords, icon }) => ({
      keywords,
      id: `settings.${id}`,
      label: `Settings: ${title}`,
      icon,
      run: () => openPage('settings', id),
    })),
    {
      id: 'theme.switch',
      label: `Use the ${otherTheme} theme`,
      keywords: 'appearance colour color mode',
      icon: SunMoon,
      run: () => updateSettings({ theme: otherTheme }),
    },
  ])
}
