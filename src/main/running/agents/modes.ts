// Which permission mode a program really starts in. It is never laxer than the one that was asked for.
import { SpinneyError } from '../../../shared/errors.ts'
import { MODE_LABELS, nearestMode, type PermissionMode } from '../../../shared/permission-modes.ts'
import type { Adapter } from './adapters/adapter.ts'
import type { Release } from './adapters/release.ts'

const named = (mode: PermissionMode): string => `“${MODE_LABELS[mode]}” (${mode})`

/** Without a release, the modes of the vendor's latest. */
function modesOf(adapter: Adapter, inLane: boolean, release?: Release): PermissionMode[] {
  const lacking = (release && adapter.limits?.(release).lacksModes) ?? []
  const modes = (inLane && adapter.laneModes) || adapter.permissionModes
  return modes.filter((mode) => !lacking.includes(mode))
}

/** Refuses if the program has no mode as strict as `asked`. `missing` says so if it has to start in a stricter one. */
export function startingMode(
  adapter: Adapter,
  asked: PermissionMode,
  { inLane, release }: { inLane: boolean; release?: Release },
): { mode: PermissionMode; missing: string[] } {
  const { label, permissionModes } = adapter
  if (permissionModes.length === 0) return { mode: 'ask', missing: [] }
  const modes = modesOf(adapter, inLane, release)
  const mode = nearestMode(asked, modes)
  if (!mode)
    throw new SpinneyError(
      'invalid-input',
      nearestMode(asked, modesOf(adapter, false, release))
        ? `In a lane ${label} has no way to ask you, so it cannot work there in the mode ${named(asked)}.`
        : `${label} runs its tools without asking, so it has no mode ${named(asked)}.`,
      `Choose the mode ${modes.map(named).join(' or ')}, or another agent.`,
    )
  if (mode === asked) return { mode, missing: [] }
  const who = permissionModes.includes(asked) ? `This version of ${label}` : label
  return { mode, missing: [`${who} has no mode ${named(asked)}, so it runs in ${named(mode)}.`] }
}

/** What a release lacks, whichever mode is asked for. */
export function lacksOf({ label, limits }: Adapter, release: Release): string[] {
  if (!limits) return []
  const unknown = `${label} did not tell its version, so it starts with only what every version takes.`
  return [...(release.version === null ? [unknown] : []), ...(limits(release).missing ?? [])]
}

export function modesLackedBy({ limits }: Adapter, release: Release): string[] {
  const modes = limits?.(release).lacksModes ?? []
  return modes.map((mode) => `This version has no mode ${named(mode)}, and would run in a stricter one.`)
}
