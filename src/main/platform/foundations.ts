import type { Git } from './git/runner.ts'
import type { Store } from './store/store.ts'
import type { Terminals } from './terminals/terminals.ts'
import type { Background } from './system/background.ts'
import type { Events } from './system/events.ts'
import type { Log } from '../../sockets/log.ts'
import type { LoginEnvironment } from './system/login-environment.ts'

/** What every feature stands on. */
export interface Foundations {
  /** The data folder. */
  home: string
  store: Store
  git: Git
  terminals: Terminals
  events: Events
  background: Background
  loginEnvironment: LoginEnvironment
  log: Log
}
