import {
  ChartColumn,
  ClipboardCheck,
  KeyRound,
  LayoutGrid,
  ListTodo,
  PlaneLanding,
  Settings,
  Workflow,
  type LucideIcon,
} from 'lucide-react'
import type { ComponentType } from 'react'
import { BacklogPage } from '../features/backlog/index.ts'
import { GridPage } from '../features/grid/index.ts'
import { GroupsPage } from '../features/groups/index.ts'
import { LandingPage } from '../features/landing/index.ts'
import { ReviewCount, ReviewPage } from '../features/review-page/index.ts'
import { SecretsPage } from '../features/secrets/index.ts'
import { UsagePage } from '../features/usage/index.ts'
import { SettingsPage } from './settings-page.tsx'

interface Page {
  /** `<id>.open` is its command. */
  id: string
  title: string
  icon: LucideIcon
  Body: ComponentType
  /** Lies over the corner of its button. */
  Mark?: ComponentType
  /** It shows what is on every machine. */
  spansMachines?: boolean
  /** It is about the open project, and has nothing to show until that has a checkout. */
  needsCheckout?: boolean
}

/** The views that cover the boards. Each has a button at the foot of the rail. */
export const PAGES: Page[] = [
  {
    id: 'review',
    title: 'Review',
    icon: ClipboardCheck,
    Body: ReviewPage,
    Mark: ReviewCount,
    spansMachines: true,
  },
  { id: 'grid', title: 'Live Grid', icon: LayoutGrid, Body: GridPage, spansMachines: true },
  { id: 'backlog', title: 'Backlog', icon: ListTodo, Body: BacklogPage, needsCheckout: true },
  { id: 'groups', title: 'Groups', icon: Workflow, Body: GroupsPage, needsCheckout: true },
  { id: 'landing', title: 'Landing', icon: PlaneLanding, Body: LandingPage, needsCheckout: true },
  { id: 'usage', title: 'Usage', icon: ChartColumn, Body: UsagePage, spansMachines: true },
  { id: 'secrets', title: 'Secrets', icon: KeyRound, Body: SecretsPage },
  { id: 'settings', title: 'Settings', icon: Settings, Body: SettingsPage },
]
