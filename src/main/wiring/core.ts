import { DatabaseCopies } from '../checkouts/databases/copies.ts'
import { Fetcher } from '../platform/git/fetch.ts'
import { Isolation } from '../checkouts/isolation/isolation.ts'
import { Ports } from '../checkouts/ports/ports.ts'
import { Projects } from '../checkouts/projects/projects.ts'
import { Proofs } from '../shipping/merge-proof/proofs.ts'
import { KeyFiles } from '../checkouts/dotenv/key-files.ts'
import { settingsReader, type ReadSettings } from '../platform/settings/settings.ts'
import { Setups } from '../checkouts/setup/setups.ts'
import { SmartCopy } from '../checkouts/smart-copy/smart-copy.ts'
import { installCliShim } from '../platform/system/cli-shim.ts'
import type { Foundations } from '../platform/foundations.ts'
import { Keychain } from '../platform/system/keychain.ts'
import { Threads } from '../planning/threads/threads.ts'
import { Environments } from '../checkouts/environments/environments.ts'
import { Watcher } from '../checkouts/worktrees/watcher.ts'
import { Worktrees } from '../checkouts/worktrees/worktrees.ts'
import { CheckoutGate } from '../checkouts/worktrees/gate.ts'

/** Projects and their checkouts, which every other feature builds on. */
export interface Core extends Foundations {
  /** Holds a `spinney` command that runs this build. */
  cliFolder: string
  settings: ReadSettings
  keychain: Keychain
  keyFiles: KeyFiles
  fetcher: Fetcher
  projects: Projects
  ports: Ports
  setups: Setups
  proofs: Proofs
  threads: Threads
  worktrees: Worktrees
  copies: DatabaseCopies
  isolation: Isolation
  environments: Environments
  watcher: Watcher
  gate: CheckoutGate
  smartCopy: SmartCopy
}

export function wireCore(foundations: Foundations): Core {
  const base = {
    ...foundations,
    cliFolder: installCliShim(foundations.home),
    settings: settingsReader(foundations),
    keychain: new Keychain(foundations.home),
    keyFiles: new KeyFiles(foundations),
    fetcher: new Fetcher(foundations.git),
    projects: new Projects(foundations),
    ports: new Ports(foundations),
    setups: new Setups(foundations),
    threads: new Threads(foundations),
  }
  const worktrees = new Worktrees(base)
  const watcher = new Watcher({ ...base, worktrees })
  const copies = new DatabaseCopies(base)
  const isolation = new Isolation({ ...base, copies })
  return {
    ...base,
    copies,
    isolation,
    worktrees,
    proofs: new Proofs(base),
    environments: new Environments({ ...base, isolation }),
    watcher,
    gate: new CheckoutGate({ ...base, worktrees, watcher }),
    smartCopy: new SmartCopy(base),
  }
}
