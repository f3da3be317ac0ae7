import { CheckoutGate } from '../checkouts/worktrees/gate.ts'
import { DatabaseCopies } from '../checkouts/databases/copies.ts'
import { Environments } from '../checkouts/environments/environments.ts'
import { Fetcher } from '../platform/git/fetch.ts'
import type { Foundations } from '../platform/foundations.ts'
import type { HandlersOf } from './area-handlers.ts'
import { Isolation } from '../checkouts/isolation/isolation.ts'
import { KeyFiles } from '../checkouts/dotenv/key-files.ts'
import { Ports } from '../checkouts/ports/ports.ts'
import { Projects } from '../checkouts/projects/projects.ts'
import type { ReadSettings } from '../platform/settings/settings.ts'
import { Setups } from '../checkouts/setup/setups.ts'
import { SmartCopy } from '../checkouts/smart-copy/smart-copy.ts'
import type { StatusEntry } from '../platform/git/status.ts'
import { Watcher } from '../checkouts/worktrees/watcher.ts'
import { Worktrees } from '../checkouts/worktrees/worktrees.ts'
import { environmentHandlers } from '../checkouts/environments/handlers.ts'
import { fileHandlers } from '../checkouts/files/handlers.ts'
import { installCliShim } from '../platform/system/cli-shim.ts'
import { projectHandlers } from '../checkouts/worktrees/handlers.ts'
import { proposeSetup } from '../checkouts/proposal/propose.ts'
import { settingsHandlers } from '../platform/settings/settings.ts'
import { settingsReader } from '../platform/settings/settings.ts'
import { setupHandlers } from '../checkouts/setup/handlers.ts'
import { spareHandlers } from '../checkouts/smart-copy/handlers.ts'
import { terminalHandlers } from '../checkouts/environments/shell-handlers.ts'
import { worktreeHandlers } from '../checkouts/worktrees/handlers.ts'

export interface Checkouts {
  /** Holds a `spinney` command that runs this build. */
  cliFolder: string
  settings: ReadSettings
  keyFiles: KeyFiles
  fetcher: Fetcher
  projects: Projects
  ports: Ports
  setups: Setups
  worktrees: Worktrees
  watcher: Watcher
  gate: CheckoutGate
  copies: DatabaseCopies
  isolation: Isolation
  environments: Environments
  smartCopy: SmartCopy
  handlers: HandlersOf<'checkouts'>
}

interface FromAbove {
  /** The review's read of a checkout's status, which the file tree shares. */
  statusOf: (checkout: string) => Promise<StatusEntry[]>
}

export function wireCheckouts(platform: Foundations, { statusOf }: FromAbove): Checkouts {
  const { home, git } = platform
  const cliFolder = installCliShim(home)
  const settings = settingsReader(platform)
  const keyFiles = new KeyFiles(platform)
  const fetcher = new Fetcher(git)
  const projects = new Projects(platform)
  const ports = new Ports(platform)
  const setups = new Setups(platform)
  const worktrees = new Worktrees({ ...platform, projects, ports, settings })
  const watcher = new Watcher({ ...platform, projects, worktrees })
  const gate = new CheckoutGate({ git, worktrees, watcher })
  const copies = new DatabaseCopies({ ...platform, projects })
  const isolation = new Isolation({ ...platform, projects, ports, copies, keyFiles })
  const environments = new Environments({ ...platform, projects, setups, isolation, cliFolder })
  const smartCopy = new SmartCopy({ ...platform, settings, projects, keyFiles })
  return {
    cliFolder,
    settings,
    keyFiles,
    fetcher,
    projects,
    ports,
    setups,
    worktrees,
    watcher,
    gate,
    copies,
    isolation,
    environments,
    smartCopy,
    handlers: {
      ...settingsHandlers(platform),
      ...projectHandlers({ ...platform, projects, worktrees, ports }),
      ...worktreeHandlers({ ...platform, projects, worktrees, ports }),
      ...environmentHandlers({ worktrees, environments }),
      ...terminalHandlers({ ...platform, worktrees, environments }),
      ...fileHandlers({ ...platform, worktrees, gate, settings, statusOf }),
      ...setupHandlers(setups, { projects }),
      ...spareHandlers(smartCopy),
      'setup.propose': ({ projectId }) => proposeSetup({ ...platform, keyFiles }, projects.get(projectId)),
    },
  }
}
