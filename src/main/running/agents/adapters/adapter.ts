// All that Spinney knows about one vendor's program. Everything is passed per launch; no config of the user's changes.
import type { PermissionMode } from '../../../../shared/methods/programs.ts'
import type { Environment } from '../../../platform/system/index.ts'
import type { Protocol } from './protocol.ts'

/** How long a hook or a tool may wait for the user. */
export const PATIENCE_SECONDS = 86_400

export interface LaunchRequest {
  task: string
  model: string | undefined
  mode: PermissionMode
  /** The conversation to go on with. */
  sessionId: string | null
  /** Nobody is there to type: a program with no hooks should do its task and exit. */
  unattended: boolean
  briefing: string
  cwd: string
  env: Environment
  /** Where the host takes hooks and MCP calls. */
  url: string
  token: string
  /** Shell text that passes a hook's input on to the host. */
  hookCommand: string
  /** Writes a file for this launch alone, outside the checkout, and returns its path. */
  writeFile: (name: string, content: string) => string
}

interface Launch {
  args: string[]
  env?: Environment
  /** It will report its turns. Otherwise its screen is all there is. */
  hooked?: boolean
  /** A sentence for each thing that this version of the program cannot do for Spinney. */
  missing?: string[]
}

export interface Adapter {
  name: string
  label: string
  program: string
  install: string | null
  models: string[]
  permissionModes: readonly PermissionMode[]
  launch: (request: LaunchRequest) => Launch | Promise<Launch>
  /** Takes back what `launch` left in the checkout. */
  tidy?: (cwd: string) => void
  protocol?: Protocol
}

export function option(name: string, value: string | null | undefined): string[] {
  return value ? [`${name}=${value}`] : []
}
