// Apart from `methods`, so that the window and the CLI can use these without loading a schema.

/** From the strictest to the laxest. */
export const PERMISSION_MODES = ['ask', 'edits', 'auto', 'bypass'] as const
export type PermissionMode = (typeof PERMISSION_MODES)[number]

export const MODE_LABELS: Record<PermissionMode, string> = {
  ask: 'Ask first',
  edits: 'Accept edits',
  auto: 'Auto',
  bypass: 'Never ask',
}

/** The laxest of `among` that is no laxer than `asked`. */
export function nearestMode(
  asked: PermissionMode,
  among: readonly PermissionMode[],
): PermissionMode | undefined {
  return PERMISSION_MODES.slice(0, PERMISSION_MODES.indexOf(asked) + 1).findLast((mode) =>
    among.includes(mode),
  )
}
