// Which of a pull request's checks count, on any forge.
import type { Check, PullRequest } from '../../../shared/methods/forge.ts'

/** How long a new head's checks may take to appear, where some are likely and where nothing points to any. */
const GRACE_MS = { likely: 60_000, unlikely: 10_000 }

/** Where the base names no check, all count: nobody has said that a red one does not matter. */
export function withRequirements(
  checks: Check[],
  required: string[],
  meets: (name: string, requirement: string) => boolean = (name, requirement) => name === requirement,
): Check[] {
  if (required.length === 0) return checks
  const missing = [...new Set(required)].filter((each) => !checks.some(({ name }) => meets(name, each)))
  return [
    ...checks.map((check) => ({ ...check, optional: !required.some((each) => meets(check.name, each)) })),
    ...missing.map((name): Check => ({
      name,
      state: 'running',
      summary: 'Required, and not started yet',
      url: null,
      jobId: null,
    })),
  ]
}

/** A forge calls a new head mergeable before any check has announced itself. */
export async function awaitingChecks(
  pull: PullRequest,
  before: PullRequest | null,
  hasWorkflows: () => Promise<boolean>,
  now: number = Date.now(),
): Promise<PullRequest> {
  if (pull.state !== 'open' || pull.checks.some(({ state }) => state !== 'skipped')) return pull
  // Workflows often leave a draft alone, and start when it is ready.
  const isNew = before?.head !== pull.head || before.number !== pull.number || (before.draft && !pull.draft)
  if (!isNew)
    return now < (before.awaitsChecksUntil ?? 0)
      ? { ...pull, awaitsChecksUntil: before.awaitsChecksUntil }
      : pull
  const likely = Boolean(before?.checks.length) || (await hasWorkflows())
  return { ...pull, awaitsChecksUntil: now + (likely ? GRACE_MS.likely : GRACE_MS.unlikely) }
}
