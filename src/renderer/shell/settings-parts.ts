import {
  Bot,
  Copy,
  FolderGit2,
  Gauge,
  Keyboard,
  Server,
  SlidersHorizontal,
  Smartphone,
  Stethoscope,
  UserRound,
  UsersRound,
  Wrench,
  type LucideIcon,
} from 'lucide-react'
import type { ComponentType } from 'react'
import { WorktreeSettings } from '../features/cleanup/index.ts'
import { DeviceSettings } from '../features/devices/index.ts'
import { AccountSettings } from '../features/forge/index.ts'
import { RoleSettings } from '../features/groups/index.ts'
import { MachineSettings } from '../features/machines/index.ts'
import {
  Activity,
  AgentSettings,
  Doctor,
  GeneralSettings,
  ShortcutList,
  SmartCopySettings,
} from '../features/settings/index.ts'
import { SetupEditor } from '../features/setup/index.ts'

interface SettingsPart {
  id: string
  title: string
  /** For the palette. */
  keywords: string
  icon: LucideIcon
  Body: ComponentType
}

export const SETTINGS_PARTS: SettingsPart[] = [
  {
    id: 'general',
    title: 'General',
    keywords: 'preferences options font editor folder notifications',
    icon: SlidersHorizontal,
    Body: GeneralSettings,
  },
  {
    id: 'agents',
    title: 'Agents',
    keywords: 'claude codex permissions default',
    icon: Bot,
    Body: AgentSettings,
  },
  {
    id: 'setup',
    title: 'Project setup',
    keywords: 'scripts commands ports env checks',
    icon: Wrench,
    Body: SetupEditor,
  },
  { id: 'roles', title: 'Roles', keywords: 'model reviewer planner', icon: UsersRound, Body: RoleSettings },
  {
    id: 'smart-copy',
    title: 'Smart Copy',
    keywords: 'ignored files node_modules spare',
    icon: Copy,
    Body: SmartCopySettings,
  },
  { id: 'worktrees', title: 'Worktrees', keywords: 'sizes', icon: FolderGit2, Body: WorktreeSettings },
  { id: 'activity', title: 'Activity', keywords: 'memory cpu processes', icon: Gauge, Body: Activity },
  {
    id: 'accounts',
    title: 'Accounts',
    keywords: 'github gitea gitlab token login',
    icon: UserRound,
    Body: AccountSettings,
  },
  {
    id: 'machines',
    title: 'Other machines',
    keywords: 'ssh remote server',
    icon: Server,
    Body: MachineSettings,
  },
  {
    id: 'devices',
    title: 'Browser and phone',
    keywords: 'mobile pair serve push webhook',
    icon: Smartphone,
    Body: DeviceSettings,
  },
  {
    id: 'shortcuts',
    title: 'Shortcuts',
    keywords: 'keyboard keys keybindings rebind hotkeys',
    icon: Keyboard,
    Body: ShortcutList,
  },
  {
    id: 'doctor',
    title: 'This machine',
    keywords: 'doctor diagnose install cli',
    icon: Stethoscope,
    Body: Doctor,
  },
]
