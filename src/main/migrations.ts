import { agentTables } from './agents/rows.ts'
import { proposalTables } from './agents/setup-proposals.ts'
import { cleanupTables } from './cleanup/trash-rows.ts'
import { creationTables } from './creation/intents.ts'
import { databaseTables } from './databases/copies.ts'
import { dotenvTables } from './isolation/dotenv-writer.ts'
import { forgeTables } from './forge/tables.ts'
import { landingTables } from './landing/entries.ts'
import { reviewTables } from './review/tables.ts'
import { portTables } from './ports/ports.ts'
import { projectTables } from './projects/projects.ts'
import { secretTables } from './secrets/tables.ts'
import { mergedPullTables } from './proof/merged-pulls.ts'
import { settingsTables } from './settings/settings.ts'
import { setupTables } from './setup/setups.ts'
import { spareTables } from './smart-copy/copy-folders.ts'
import { groupTables } from './orchestration/journal.ts'
import { threadTables } from './threads/threads.ts'
import { usageTables } from './usage/usage.ts'
import { worktreeTables } from './worktrees/rows.ts'

/** A script's place in this list is its number. A released one never changes: add another at the end. */
export const MIGRATIONS: string[] = [
  settingsTables,
  projectTables,
  worktreeTables,
  portTables,
  setupTables,
  creationTables,
  agentTables,
  spareTables,
  cleanupTables,
  secretTables,
  reviewTables,
  forgeTables,
  usageTables,
  proposalTables,
  threadTables,
  groupTables,
  mergedPullTables,
  landingTables,
  databaseTables,
  dotenvTables,
]
