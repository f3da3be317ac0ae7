import type { RawCall } from '../../shared/peer.ts'
import type { Foundations } from '../platform/foundations.ts'
import { SshQuestions } from '../remote/login/index.ts'
import { Lending, Machines, machinesHandlers } from '../remote/machines/index.ts'
import { linkHandlers, MissedNews, Sessions } from '../remote/visits/index.ts'
import type { HandlersOf } from './area-handlers.ts'
import type { Checkouts } from './checkouts.ts'
import type { Running } from './running.ts'
import type { Shipping } from './shipping.ts'

export interface Remote {
  sessions: Sessions
  handlers: HandlersOf<'remote'>
  start: () => void
  stop: () => Promise<void>
}

/** Both ends of a link: a host may reach other machines, or be reached as one. */
export function wireRemote(
  platform: Foundations,
  { worktrees, settings }: Checkouts,
  { keychain, vault, borrowing, inbox }: Running,
  { accounts, forges }: Shipping,
  asUser: RawCall,
): Remote {
  const questions = new SshQuestions()
  const lending = new Lending({ keychain, vault, accounts, forges })
  const machines = new Machines({ ...platform, questions, lending })
  const sessions = new Sessions(asUser)
  const missedNews = new MissedNews({ ...platform, worktrees, inbox })
  return {
    sessions,
    handlers: {
      ...machinesHandlers({ ...platform, machines, questions, lending, settings, asUser }),
      ...linkHandlers({ ...platform, borrowing, sessions, missedNews }),
    },
    start() {
      if (platform.lender) missedNews.start()
    },
    stop: () => machines.stop(),
  }
}
