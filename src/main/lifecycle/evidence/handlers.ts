import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Input } from '../../../shared/contract.ts'
import { SpinneyError } from '../../../shared/errors.ts'
import type { Handlers } from '../../../shared/method.ts'
import type { Automation, evidenceMethods } from '../../../shared/methods/evidence.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import { present, type Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { changedSinceShown } from '../../platform/git/index.ts'
import type { Comments, Scopes } from '../../shipping/review/index.ts'
import type { Ledger } from '../checks/index.ts'
import type { Checking } from './checking.ts'
import type { Dossiers } from './dossiers.ts'
import { failureText, flagsText } from './messages.ts'
import { picturesFolder } from './pictures.ts'
import type { Readings } from './readings.ts'
import type { EvidenceRecords } from './records.ts'

type Deps = Foundations & {
  projects: Projects
  worktrees: Worktrees
  scopes: Scopes
  comments: Comments
  ledger: Ledger
  readings: Readings
  records: EvidenceRecords
  dossiers: Dossiers
  checking: Checking
}

async function evidenceText(
  { dossiers, ledger }: Deps,
  { worktreeId, failure, flags: kinds = [] }: Input<'evidence.sendBack'>,
): Promise<string[]> {
  const { run, checks, flags, deep } = await dossiers.get(worktreeId)
  const hasFailed = failure && run && checks?.result === 'failed'
  const chosen = flags.filter(({ kind }) => kinds.includes(kind))
  const pageErrors = deep?.pages.flatMap(({ newErrors }) => newErrors).join('\n')
  const logs = { 'old-tests-fail': deep?.oldTestsLog, 'page-broken': pageErrors }
  return [
    ...(hasFailed ? [failureText(ledger.withLogs(run))] : []),
    ...(chosen.length > 0 ? [flagsText(chosen, logs)] : []),
  ]
}

export function evidenceHandlers(deps: Deps): Handlers<typeof evidenceMethods> {
  const {
    home,
    events,
    projects,
    worktrees,
    scopes,
    comments,
    ledger,
    readings,
    records,
    dossiers,
    checking,
  } = deps
  const shown = ({ remarksSince, ...automation }: Automation & { remarksSince: number }): Automation =>
    automation
  return {
    'evidence.check': ({ worktreeId, timeoutSeconds, ...request }, { caller, signal, emit }) =>
      checking.check(worktreeId, {
        ...request,
        limitMs: timeoutSeconds && Math.ceil(timeoutSeconds * 1000),
        by: caller.kind,
        signal,
        onActivity: emit,
      }),
    async 'evidence.start'({ worktreeId, ...request }) {
      const worktree = worktrees.get(worktreeId)
      await checking.setupFor(worktree, request.deep)
      checking.start(worktree, { ...request, by: 'user' })
    },
    'evidence.cancel': ({ worktreeId }) => checking.cancel(worktreeId),
    'evidence.list': () => dossiers.list(),
    'evidence.survey': ({ projectId, onlyToReview }) => dossiers.survey(projectId, onlyToReview),
    'evidence.get': ({ worktreeId }) => dossiers.get(worktreeId),
    'evidence.log': ({ runId, index }) => ledger.logsOf(runId)[index] ?? '',
    'pictures.get': ({ worktreeId, picture }) =>
      readFile(join(picturesFolder(home, worktrees.get(worktreeId).id), picture), 'base64').catch(() => {
        throw new SpinneyError('file-not-found', 'That picture is gone.', 'Run the deep check again.')
      }),
    async 'evidence.markReviewed'({ worktreeId, reviewed, shown: tree }) {
      const worktree = present(await worktrees.fresh(worktreeId))
      if (tree && (await (await readings.afresh(worktree)).files()).tree !== tree) throw changedSinceShown()
      if (reviewed) await scopes.markSeen(worktree, 'all')
      events.changed('review', { worktreeId })
      records.update(worktree, { reviewed })
    },
    async 'evidence.sendBack'(request, { signal }) {
      const worktree = present(worktrees.get(request.worktreeId))
      const preface = [request.note.trim(), ...(await evidenceText(deps, request))]
        .filter(Boolean)
        .join('\n\n')
      // The user has taken the matter in hand, so the automatic tries begin anew.
      for (const kind of ['checks', 'pullChecks', 'remarks'] as const)
        records.setSends(worktree, kind, { ...records.of(worktree.id).sends[kind], times: 0 })
      return comments.send(worktree, signal, { preface, ids: request.comments ? undefined : [] })
    },
    'automation.get': ({ projectId }) => shown(records.automationOf(projects.get(projectId).id)),
    'automation.update': ({ projectId, ...changes }) =>
      shown(records.setAutomation(projects.get(projectId).id, changes)),
  }
}
