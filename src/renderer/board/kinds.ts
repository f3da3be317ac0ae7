import { agentCard } from '../cards/agent/agent-card.tsx'
import { appCard } from '../cards/app/app-card.tsx'
import { browserCard } from '../cards/browser/browser-card.tsx'
import { filesCard } from '../cards/files/files-card.tsx'
import { gitCard } from '../cards/git/git-card.tsx'
import { planCard } from '../cards/plan/plan-card.tsx'
import { shellCard } from '../cards/shell/shell-card.tsx'
import type { CardKind } from './card.ts'

/** The keys are saved in layouts, so they never change. */
export const CARD_KINDS: Record<string, CardKind> = {
  agent: agentCard,
  shell: shellCard,
  git: gitCard,
  files: filesCard,
  browser: browserCard,
  plan: planCard,
  app: appCard,
}
