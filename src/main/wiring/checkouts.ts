import { setHandlers } from '../checkouts/bundles/index.ts'
import { DatabaseCopies } from '../checkouts/databases/index.ts'
import { KeyFiles } from '../checkouts/dotenv/index.ts'
import { environmentHandlers, Environments, terminalHandlers } from '../checkouts/environments/index.ts'
import { DeletedFiles, fileHandlers } from '../checkouts/files/index.ts'
import { Isolation } from '../checkouts/isolation/index.ts'
import { Ports } from '../checkouts/ports/index.ts'
import { Projects } from '../checkouts/projects/index.ts'
import { proposeSetup } from '../checkouts/proposal/index.ts'
import { setupHandlers, Setups } from '../checkouts/setup/index.ts'
import { SmartCopy, spareHandlers } from '../checkouts/smart-copy/index.ts'
import {
  CheckoutGate,
  projectHandlers,
  Watcher,
  worktreeHandlers,
  Worktrees,
} from '../checkouts/worktrees/index.ts'
import type { Foundations } from '../platform/foundations.ts'
import { Fetcher, type StatusEntry } from '../platform/git/index.ts'
import { settingsHandlers, settingsReader, type ReadSettings } from '../platform/settings/index.ts'
import { DeferredSignal, installCliShim, type Signal } from '../platform/system/index.ts'
import type { HandlersOf } from './area-handlers.ts'

export interface Checkouts {
  /** Holds a `spinney` command that runs this build. */
  cliFolder: string
  settings: ReadSettings
  settingsChanged: Signal<void>
  keyFiles: KeyFiles
  fetcher: Fetcher
  projects: Projects
  ports: Ports
  setups: Setups
  worktrees: Worktrees
  watcher: Watcher
  gate: CheckoutGate
  deletedFiles: DeletedFiles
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
  const settingsChanged = new DeferredSignal<void>()
  const keyFiles = new KeyFiles(platform)
  const fetcher = new Fetcher(git)
  const projects = new Projects(platform)
  const ports = new Ports(platform)
  const setups = new Setups(platform)
  const worktrees = new Worktrees({ ...platform, projects, ports, settings })
  const watcher = new Watcher({ ...platform, projects, worktrees })
  const gate = new CheckoutGate({ git, worktrees, watcher })
  const deletedFiles = new DeletedFiles(platform)
  const copies = new DatabaseCopies({ ...platform, projects })
  const isolation = new Isolation({ ...platform, projects, worktrees, setups, ports, copies, keyFiles })
  const environments = new Environments({ ...platform, projects, setups, isolation, cliFolder })
  const smartCopy = new SmartCopy({ ...platform, settings, projects, keyFiles })
  settingsChanged.on(() => smartCopy.dropUnwantedSpares())
  settingsChanged.on(() => platform.heavy.review())
  projects.changed.on(() => smartCopy.dropUnwantedSpares())
  return {
    cliFolder,
    settings,
    settingsChanged,
    keyFiles,
    fetcher,
    projects,
    ports,
    setups,
    worktrees,
    watcher,
    gate,
    deletedFiles,
    copies,
    isolation,
    environments,
    smartCopy,
    handlers: {
      ...settingsHandlers({ ...platform, settingsChanged }),
      ...projectHandlers({ ...platform, projects, worktrees, ports, fetcher }),
      ...worktreeHandlers({ ...platform, projects, worktrees, ports, fetcher }),
      ...environmentHandlers({ worktrees, environments }),
      ...terminalHandlers({ ...platform, worktrees, environments }),
      ...fileHandlers({ ...platform, worktrees, gate, deletedFiles, settings, statusOf }),
      ...setupHandlers(setups, { projects }),
      ...spareHandlers(smartCopy),
      ...setHandlers({ ...platform, projects }),
      'setup.propose': ({ projectId }) => proposeSetup({ ...platform, keyFiles }, projects.get(projectId)),
    },
  }
}
