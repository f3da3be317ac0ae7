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
import { WorktreeSettings } from '../cleanup/worktree-settings.tsx'
import { AccountSettings } from '../forge/account-settings.tsx'
import { RoleSettings } from '../groups/role-settings.tsx'
import { SetupEditor } from '../setup/setup-editor.tsx'
import { Activity } from './activity.tsx'
import { AgentSettings } from './agent-settings.tsx'
import { Doctor } from './doctor.tsx'
import { GeneralSettings } from './general-settings.tsx'
import { ShortcutList } from './shortcut-list.tsx'
import { SmartCopySettings } from './smart-copy-settings.tsx'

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
