// Makes an adapter of an entry in `plain-vendors.ts`.
import { PERMISSION_MODES, type PermissionMode } from '../../../../shared/methods/programs.ts'
import type { Environment } from '../../../platform/system/index.ts'
import type { Adapter, Launch, LaunchRequest } from './adapter.ts'
import { offers } from './release.ts'

/** Arguments, or variables. */
type Setting = string[] | Environment

export interface PlainVendor extends Pick<Adapter, 'name' | 'label' | 'program' | 'install'> {
  modes: Partial<Record<PermissionMode, Setting>>
  /** For a mode that older releases lack. */
  helpMustName?: Partial<Record<PermissionMode, string>>
  model?: (name: string) => Setting
  /** Without it, the briefing follows the task. */
  briefing?: (file: string) => string[]
  /** The arguments for a start with no task. */
  bare?: string[]
  /** The arguments that give it a task and leave it open. Where there are none, its prompt, at which the task is typed. */
  card: ((message: string) => string[]) | RegExp
  /** How it does one task and exits, and the modes in which it then can work and is no laxer than they say. */
  lane: { modes: PermissionMode[]; args: (message: string) => string[]; impliesMode?: true }
}

function launch(vendor: PlainVendor, request: LaunchRequest): Launch {
  const { task, model, mode, unattended, briefing, writeFile } = request
  const { card, lane } = vendor
  const runsOnce = unattended && task !== ''
  const settings = [
    runsOnce && lane.impliesMode ? [] : vendor.modes[mode],
    model ? vendor.model?.(model) : [],
    vendor.briefing?.(writeFile('briefing.md', briefing)),
  ]
  const args = settings.flatMap((setting) => (Array.isArray(setting) ? setting : []))
  const common = {
    env: Object.assign({}, ...settings.filter((setting) => !Array.isArray(setting))) as Environment,
    missing: model && !vendor.model ? [`${vendor.label} takes no model from Spinney, and uses its own.`] : [],
  }
  const message = vendor.briefing ? task : `${task}\n\n${briefing}`
  if (!task) return { ...common, args: [...args, ...(vendor.bare ?? [])] }
  if (runsOnce) return { ...common, args: [...args, ...lane.args(message)] }
  return card instanceof RegExp
    ? { ...common, args, firstMessage: { text: message, prompt: card } }
    : { ...common, args: [...args, ...card(message)] }
}

export function plainAdapter(vendor: PlainVendor): Adapter {
  const { name, label, program, install, modes, helpMustName: words, lane } = vendor
  return {
    ...{ name, label, program, install },
    models: [],
    permissionModes: PERMISSION_MODES.filter((mode) => modes[mode]),
    laneModes: lane.modes,
    limits:
      words &&
      ((release) => ({
        lacksModes: PERMISSION_MODES.filter((mode) => words[mode] && !offers(release, words[mode])),
      })),
    launch: (request) => launch(vendor, request),
  }
}
