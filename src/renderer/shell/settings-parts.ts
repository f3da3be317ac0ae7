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
  icon: LucideIcon
  Body: ComponentType
}

export const SETTINGS_PARTS: SettingsPart[] = [
  { id: 'general', title: 'General', icon: SlidersHorizontal, Body: GeneralSettings },
  { id: 'agents', title: 'Agents', icon: Bot, Body: AgentSettings },
  { id: 'setup', title: 'Project setup', icon: Wrench, Body: SetupEditor },
  { id: 'roles', title: 'Roles', icon: UsersRound, Body: RoleSettings },
  { id: 'smart-copy', title: 'Smart Copy', icon: Copy, Body: SmartCopySettings },
  { id: 'worktrees', title: 'Worktrees', icon: FolderGit2, Body: WorktreeSettings },
  { id: 'activity', title: 'Activity', icon: Gauge, Body: Activity },
  { id: 'accounts', title: 'Accounts', icon: UserRound, Body: AccountSettings },
  { id: 'machines', title: 'Other machines', icon: Server, Body: MachineSettings },
  { id: 'devices', title: 'Browser and phone', icon: Smartphone, Body: DeviceSettings },
  { id: 'shortcuts', title: 'Shortcuts', icon: Keyboard, Body: ShortcutList },
  { id: 'doctor', title: 'This machine', icon: Stethoscope, Body: Doctor },
]
