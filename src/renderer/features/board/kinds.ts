import { agentCard } from '../agent-card/agent-card.tsx'
import { appCard } from '../app-card/app-card.tsx'
import { browserCard } from '../browser-card/browser-card.tsx'
import { filesCard } from '../files-card/files-card.tsx'
import { gitCard } from '../git-card/git-card.tsx'
import { planCard } from '../plan-card/plan-card.tsx'
import { shellCard } from '../shell-card/shell-card.tsx'
import type { CardKind } from '../navigation/card.ts'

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
