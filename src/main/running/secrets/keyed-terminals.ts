import type { Terminal } from '../../../shared/methods/terminals.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { TerminalLaunch } from '../../../shared/terminal-host.ts'
import type { KeyFiles } from '../../checkouts/dotenv/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { programPath } from '../../platform/system/index.ts'
import type { Broker, Use } from './broker.ts'
import type { Grants } from './grants.ts'
import type { GrantRequests } from './requests.ts'

type Deps = Pick<Foundations, 'terminals' | 'background'> & {
  broker: Broker
  requests: GrantRequests
  grants: Grants
  keyFiles: KeyFiles
}

/** The keys that an app or the setup commands need. */
export interface Need {
  worktree: Worktree
  names: string[]
  purpose: string
  signal?: AbortSignal
}

/** Starts apps and setup commands that name secrets. */
export class KeyedTerminals {
  private readonly deps: Deps

  constructor(deps: Deps) {
    this.deps = deps
  }

  /** An app also gets the keys that were moved out of this checkout's dotenv files. */
  async namesForApp(worktree: Worktree, named: string[] = []): Promise<string[]> {
    return [...new Set([...named, ...(await this.deps.keyFiles.missingFrom(worktree))])]
  }

  /** Asks the user in the inbox for any grant that is missing. */
  request(need: Need): Promise<void> {
    return this.deps.requests.request(this.useFor(need))
  }

  /** With any names, the command runs inside a wrapper that masks its output. */
  start(launch: TerminalLaunch, need: Need): Promise<Terminal> {
    const { broker, grants, terminals } = this.deps
    if (need.names.length === 0) return terminals.start(launch)
    return broker.use(
      this.useFor(need),
      async ({ values, grants: held, signal }) => {
        for (const grant of held) grants.lendTo(launch.id, grant)
        const terminal = await terminals.start({
          ...launch,
          argv: [process.execPath, programPath('masked'), Object.keys(values).join(','), ...launch.argv],
          env: { ...launch.env, ...values, ELECTRON_RUN_AS_NODE: '1' },
        })
        if (signal.aborted) await terminals.close(terminal.id)
        signal.throwIfAborted()
        return terminal
      },
      () => 'Started',
    )
  }

  private useFor({ signal = this.deps.background.signal, ...need }: Need): Use {
    return { ...need, signal, who: 'Spinney' }
  }
}
