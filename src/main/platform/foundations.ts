import type { Log } from '../../sockets/log.ts'
import type { Mailbox } from '../../sockets/mailbox.ts'
import type { Git } from './git/index.ts'
import type { HeavyQueue } from './heavy/index.ts'
import type { Lender } from './lender/index.ts'
import type { Store } from './store/index.ts'
import type { Background, Events, LoginEnvironment, Network, Profile } from './system/index.ts'
import type { Terminals } from './terminals/index.ts'

/** What every feature stands on. */
export interface Foundations {
  /** The data folder. */
  home: string
  store: Store
  git: Git
  terminals: Terminals
  heavy: HeavyQueue
  events: Events
  background: Background
  profile: Profile
  loginEnvironment: LoginEnvironment
  network: Network
  mailbox: Mailbox
  /** Null on the user's own machine. */
  lender: Lender | null
  log: Log
}
