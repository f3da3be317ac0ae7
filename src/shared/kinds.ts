// What the window and the CLI need to know at run time. In `methods`, it would make them load every schema.

/** The sixth role, dispatch, is Spinney's scheduler. */
export const ROLES = ['plan', 'implement', 'check', 'debug', 'research'] as const

export const COMMIT_ID = /^([0-9a-f]{40}|[0-9a-f]{64})$/

/** An inbox item that asks nothing. */
export function isNews({ kind }: { kind: string }): boolean {
  return ['finished', 'failed', 'resuming', 'news'].includes(kind)
}

/** An inbox item in which Spinney itself asks for leave, so that no terminal shows it. */
export function isSpinneysRequest({ kind }: { kind: string }): boolean {
  return ['secret', 'approval', 'checks', 'cleanup'].includes(kind)
}

/** A landing that has ended, one way or another. */
export function isOver({ state }: { state: string }): boolean {
  return state !== 'queued' && state !== 'testing' && state !== 'waiting'
}

/** The steps of a worktree's preparation. */
export const STEP_LABELS = {
  fetch: 'Fetch',
  branch: 'Branch',
  checkout: 'Checkout',
  copy: 'Smart Copy',
  data: 'Own data',
  setup: 'Setup',
  migrate: 'Migrations',
}
