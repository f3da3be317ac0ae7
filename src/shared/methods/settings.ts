import { z } from 'zod'
import { Done, Nothing, Word, type Methods } from '../method.ts'

export const Settings = z.object({
  theme: z.enum(['system', 'dark', 'light']),
  terminalFontSize: z.number().int().min(9).max(24),
  /** Empty: the first installed agent. */
  defaultAgent: Word,
  /** The editor's command line, to which the path is added. Empty: the first known editor on the PATH. */
  editor: Word,
  /** Where new worktrees go. Empty: `spinney-worktrees` in the home folder. */
  worktreeFolder: Word,
  /** By command, the keys that differ from the usual ones. An empty one switches a shortcut off. */
  shortcuts: z.record(Word, z.string().max(1)),
  notifications: z.boolean(),
  /** What goes to a phone or a webhook holds the command or the message too. */
  notificationDetails: z.boolean(),
  /** How many agents may work at once; further tasks wait in a queue. */
  maxAgents: z.number().int().min(1).max(100),
  /** The machine does not sleep while an agent works. */
  keepAwake: z.boolean(),
  warmSpare: z.boolean(),
  /** How many checks, setups and heavy commands run at once. 0: as the cores and the free memory allow. */
  heavyCap: z.number().int().min(0).max(100),
  /** Checks are stopped after this long. */
  checkMinutes: z.number().positive().max(600),
  /** A conflict or a failed check in the landing queue goes to the agent without a click. */
  sendFailuresBack: z.boolean(),
  /** How often bases are fetched while a window is open. 0: only when a step needs them. */
  fetchMinutes: z.number().min(0).max(1440),
  /** A worktree is suggested for deletion after this many days with no commit or checkout. */
  idleDays: z.number().int().min(1).max(3650),
})
export type Settings = z.infer<typeof Settings>

export const DEFAULT_SETTINGS: Settings = {
  theme: 'system',
  terminalFontSize: 13,
  defaultAgent: '',
  editor: '',
  worktreeFolder: '',
  shortcuts: {},
  notifications: true,
  notificationDetails: false,
  maxAgents: 8,
  keepAwake: true,
  warmSpare: true,
  heavyCap: 0,
  checkMinutes: 30,
  sendFailuresBack: false,
  fetchMinutes: 3,
  idleDays: 30,
}

export const settingsMethods = {
  'settings.get': { description: 'The settings.', input: Nothing, output: Settings },
  'settings.update': { description: 'Changes some settings.', input: Settings.partial(), output: Settings },
  'views.all': {
    description: 'All that the window, or this browser, has saved about itself: layouts, and what is open.',
    input: Nothing,
    output: z.record(z.string(), z.string()),
  },
  'views.save': {
    description:
      'Saves one piece of window state; null forgets it. `board:<worktreeId>` goes with its worktree.',
    input: z.object({ key: Word, value: z.string().max(6_000_000).nullable() }),
    output: Done,
  },
} satisfies Methods
