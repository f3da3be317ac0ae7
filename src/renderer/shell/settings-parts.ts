import {
  Bot,
  Copy,
  Gauge,
  FolderGit2,
  Keyboard,
  SlidersHorizontal,
  Stethoscope,
  UserRound,
  UsersRound,
  Wrench,
  type LucideIcon,
} from 'lucide-react'
import type { ComponentType } from 'react'
import { WorktreeSettings } from '../features/cleanup/worktree-settings.tsx'
import { AccountSettings } from '../features/forge/account-settings.tsx'
import { RoleSettings } from '../features/groups/role-settings.tsx'
import { SetupEditor } from '../features/setup/setup-editor.tsx'
import { Activity } from '../features/settings/activity.tsx'
import { AgentSettings } from '../features/settings/agent-settings.tsx'
import { Doctor } from '../features/settings/doctor.tsx'
import { GeneralSettings } from '../features/settings/general-settings.tsx'
import { ShortcutList } from '../features/settings/shortcut-list.tsx'
import { SmartCopySettings } from '../features/settings/smart-copy-settings.tsx'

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
  { id: 'shortcuts', title: 'Shortcuts', icon: Keyboard, Body: ShortcutList },
  { id: 'doctor', title: 'This machine', icon: Stethoscope, Body: Doctor },
]
