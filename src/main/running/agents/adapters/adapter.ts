// All that Spinney knows about one vendor's program. Everything is passed per launch; no config of the user's changes.
import type { PermissionMode } from '../../../../shared/methods/programs.ts'
import type { Environment } from '../../../platform/system/index.ts'
import type { Protocol } from './protocol.ts'
import type { Release } from './release.ts'

/** How long a hook or a tool may wait for the user. */
export const PATIENCE_SECONDS = 86_400

export interface LaunchRequest {
  task: string
  model: string | undefined
  /** One that this release has. */
  mode: PermissionMode
  /** Unknown for an adapter with no `limits`. */
  release: Release
  /** The conversation to go on with. */
  sessionId: string | null
  /** Nobody is there to type: a program with no hooks should do its task and exit. */
  unattended: boolean
  briefing: string
  cwd: string
  /** In a task with several repositories, `cwd` is the folder that holds them, and no repository. Otherwise empty. */
  members: { path: string; mainCheckout: string; readOnly: boolean }[]
  env: Environment
  /** Where the host takes hooks and MCP calls. */
  url: string
  token: string
  /** Shell text that passes a hook's input on to the host. */
  hookCommand: string
  /** The folder through which the `spinney` command reaches the host from a sandbox, which must let it write there. */
  mailbox: string
  /** Writes a file for this launch alone, outside the checkout, and returns its path. */
  writeFile: (name: string, content: string) => string
}

export interface FirstMessage {
  text: string
  /** The cursor's line at the program's own, empty input. Anywhere else, an Enter might answer a question. */
  prompt: RegExp
}

export interface Launch {
  args: string[]
  env?: Environment
  /** It will report its turns. Otherwise its screen is all there is. */
  hooked?: boolean
  /** A sentence for each thing that this launch cannot do for Spinney, beyond its release's `limits`. */
  missing?: string[]
  /** For a program that takes none as an argument. */
  firstMessage?: FirstMessage
}

interface Limits {
  lacksModes?: PermissionMode[]
  /** A sentence for each other thing that the release cannot do for Spinney. */
  missing?: string[]
}

export interface Adapter {
  name: string
  label: string
  program: string
  install: string | null
  models: string[]
  permissionModes: readonly PermissionMode[]
  /** The modes in which it can work in a lane, if not all. */
  laneModes?: readonly PermissionMode[]
  /** For a program whose releases differ in how they are started. */
  limits?: (release: Release) => Limits
  launch: (request: LaunchRequest) => Launch | Promise<Launch>
  /** Takes back what `launch` left in the checkout. */
  tidy?: (cwd: string) => void
  protocol?: Protocol
}

export function option(name: string, value: string | null | undefined): string[] {
  return value ? [`${name}=${value}`] : []
}
