import { agentCard } from '../agent-card/index.ts'
import { appCard } from '../app-card/index.ts'
import { browserCard } from '../browser-card/index.ts'
import { filesCard } from '../files-card/index.ts'
import { gitCard } from '../git-card/index.ts'
import type { CardKind } from '../navigation/index.ts'
import { planCard } from '../plan-card/index.ts'
import { shellCard } from '../shell-card/index.ts'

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
