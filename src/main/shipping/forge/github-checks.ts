import type { Check } from '../../../shared/methods/forge.ts'
import { allPages, PAGE, type FieldError, type GitHubApi, type Page } from './github-api.ts'

interface CheckRun {
  name: string
  status: string
  conclusion: string | null
  title: string | null
  detailsUrl: string | null
  startedAt: string | null
  checkSuite: { workflowRun: { event: string; workflow: { name: string } } | null }
}

interface StatusContext {
  context: string
  state: string
  description: string | null
  targetUrl: string | null
}

/** A null among the contexts is one that the token may not read. */
export interface Rollup {
  statusCheckRollup: { contexts: Page<CheckRun | StatusContext | null> } | null
}

export function rollupFields(paging: string = ''): string {
  return `statusCheckRollup { contexts(first: 100${paging}) { ${PAGE} nodes {
    ... on CheckRun {
      name status conclusion title detailsUrl startedAt
      checkSuite { workflowRun { event workflow { name } } }
    }
    ... on StatusContext { context state description targetUrl }
  } } }`
}

/** A fine-grained token can be given no leave to read check runs. */
export function isRefusedCheck({ type, path }: FieldError): boolean {
  return type === 'FORBIDDEN' && Boolean(path?.includes('statusCheckRollup'))
}

const OUTCOMES: Record<string, Check['state']> = {
  SUCCESS: 'passed',
  NEUTRAL: 'skipped',
  SKIPPED: 'skipped',
  PENDING: 'running',
  EXPECTED: 'running',
}

function fromStatus({ context, state, description, targetUrl }: StatusContext): Check {
  return {
    name: context,
    state: OUTCOMES[state] ?? 'failed',
    summary: description ?? '',
    url: targetUrl,
    jobId: null,
  }
}

function fromRun({ name, status, conclusion, title, detailsUrl }: CheckRun): Check {
  // The schema's own id for a check run is 32 bits wide, which a job's id has outgrown.
  const jobId = /\/actions\/runs\/\d+\/job\/(\d+)/.exec(detailsUrl ?? '')?.[1]
  return {
    name,
    state: status === 'COMPLETED' ? (OUTCOMES[conclusion ?? ''] ?? 'failed') : 'running',
    summary: title ?? (conclusion === 'CANCELLED' ? 'Cancelled' : ''),
    url: detailsUrl,
    jobId: jobId ? Number(jobId) : null,
  }
}

/** GitHub lists every run that a commit has had. The latest of each job, workflow and event counts. */
function currentRuns(runs: CheckRun[]): CheckRun[] {
  const jobOf = ({ name, checkSuite }: CheckRun): string =>
    JSON.stringify([name, checkSuite.workflowRun?.workflow.name])
  // One that is yet to start is the newest, and one that was cancelled before it started is the oldest.
  const startOf = ({ startedAt, status }: CheckRun): number =>
    startedAt ? Date.parse(startedAt) : status === 'COMPLETED' ? 0 : Number.MAX_SAFE_INTEGER
  const isCancelled = (run: CheckRun): boolean => run.conclusion === 'CANCELLED'
  const inOrder = runs.toSorted(
    (a, b) => startOf(a) - startOf(b) || Number(isCancelled(b)) - Number(isCancelled(a)),
  )
  const latest = [
    ...new Map(inOrder.map((run) => [`${jobOf(run)} ${run.checkSuite.workflowRun?.event}`, run])).values(),
  ]
  // In one concurrency group, the run for the pull request cancels the run for the push.
  const carriedOut = new Set(
    latest.filter((run) => !isCancelled(run) && run.conclusion !== 'SKIPPED').map(jobOf),
  )
  return latest.filter((run) => !isCancelled(run) || !carriedOut.has(jobOf(run)))
}

export async function readChecks(
  api: GitHubApi,
  { number, statusCheckRollup }: Rollup & { number: number },
): Promise<{ checks: Check[]; someHidden: boolean }> {
  const contexts = await allPages(statusCheckRollup?.contexts, async (after) => {
    const more = await api.readPull<Rollup>(rollupFields(', after: $after'), number, after, isRefusedCheck)
    return more.statusCheckRollup?.contexts
  })
  const readable = contexts.filter((each) => each !== null)
  return {
    checks: [
      ...readable.filter((each) => 'context' in each).map(fromStatus),
      ...currentRuns(readable.filter((each) => 'name' in each)).map(fromRun),
    ],
    someHidden: readable.length < contexts.length,
  }
}
