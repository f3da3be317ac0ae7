import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Input } from '../../../shared/contract.ts'
import { SpinneyError } from '../../../shared/errors.ts'
import { aboutMember, inRepository, isReadOnly, memberName, naming } from '../../../shared/members.ts'
import type { Handlers } from '../../../shared/method.ts'
import type { Activity, Automation, CheckReport, evidenceMethods } from '../../../shared/methods/evidence.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import { present, type Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { changedSinceShown } from '../../platform/git/index.ts'
import type { Comments, Scopes } from '../../shipping/review/index.ts'
import { treeOfTask, type Ledger } from '../checks/index.ts'
import type { Checking } from './checking.ts'
import type { Dossiers } from './dossiers.ts'
import { failureText, flagsText } from './messages.ts'
import { reportOfTask, type Part } from './of-task.ts'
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
  worktree: Worktree,
  { failure, flags: kinds = [] }: Input<'evidence.sendBack'>,
): Promise<string[]> {
  const { run, checks, flags, deep } = await dossiers.get(worktree.id, true)
  const hasFailed = failure && run && checks?.result === 'failed'
  const chosen = flags.filter(({ kind }) => kinds.includes(kind))
  const pageErrors = deep?.pages.flatMap(({ newErrors }) => newErrors).join('\n')
  const logs = { 'old-tests-fail': deep?.oldTestsLog, 'page-broken': pageErrors }
  return [
    ...(hasFailed ? [failureText(ledger.withLogs(run))] : []),
    ...(chosen.length > 0 ? [flagsText(chosen, logs)] : []),
  ].map((text) => inRepository(worktree, text))
}

/** Those to check. Whatever would keep one from being checked is thrown before any is. */
async function checkable(
  { worktrees, checking }: Deps,
  worktreeId: string,
  deep: boolean,
  only: boolean = false,
): Promise<Worktree[]> {
  const asked = worktrees.get(worktreeId)
  const found = only || !asked.members ? [] : await worktrees.presentMembers(worktreeId)
  const members = found.length > 0 ? found : [asked]
  for (const member of members) await naming(memberName(member), () => checking.setupFor(member, deep))
  return members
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
    async 'evidence.check'(
      { worktreeId, timeoutSeconds, only, pages, ...request },
      { caller, signal, emit },
    ) {
      const limitMs = timeoutSeconds && Math.ceil(timeoutSeconds * 1000)
      const check = (id: string, onActivity: typeof emit): Promise<CheckReport> =>
        checking.check(id, {
          ...request,
          pages: id === worktreeId ? pages : [],
          limitMs,
          by: caller.kind,
          signal,
          onActivity,
        })
      const asked = worktrees.get(worktreeId)
      if (only || !asked.members) return check(worktreeId, emit)

      const parts: Part<CheckReport>[] = []
      // In the order in which they land, since one's checks may use what another's have built.
      for (const member of await checkable(deps, worktreeId, request.deep)) {
        const onActivity = (activity: Activity): void =>
          emit({ ...activity, detail: aboutMember(member, activity.detail) })
        parts.push({ member, found: await naming(memberName(member), () => check(member.id, onActivity)) })
      }
      const own = parts.find(({ member }) => member.id === worktreeId) ?? (parts[0] as Part<CheckReport>)
      const missing = asked.members.filter(
        ({ worktreeId: id }) => !parts.some(({ member }) => member.id === id),
      )
      return reportOfTask(
        own.found,
        parts,
        missing.map(({ name }) => name),
      )
    },
    async 'evidence.start'({ worktreeId, only, ...request }) {
      for (const worktree of await checkable(deps, worktreeId, request.deep, only))
        checking.start(worktree, { ...request, by: 'user' })
    },
    'evidence.cancel'({ worktreeId }) {
      for (const each of worktrees.taskOf(worktreeId)) checking.cancel(each.worktreeId)
    },
    'evidence.list': () => dossiers.list(),
    'evidence.survey': ({ projectId, onlyToReview }) => dossiers.survey(projectId, onlyToReview),
    'evidence.get': ({ worktreeId, only }) => dossiers.get(worktreeId, only),
    'evidence.log': ({ runId, index }) => ledger.logsOf(runId)[index] ?? '',
    'pictures.get': ({ worktreeId, picture }) =>
      readFile(join(picturesFolder(home, worktrees.get(worktreeId).id), picture), 'base64').catch(() => {
        throw new SpinneyError('file-not-found', 'That picture is gone.', 'Run the deep check again.')
      }),
    async 'evidence.markReviewed'({ worktreeId, reviewed, shown: tree }) {
      const members = (await worktrees.presentMembers(worktreeId)).map(present)
      const treeNow = async (member: Worktree): Promise<string> =>
        (await (await readings.afresh(member)).files()).tree
      if (tree) {
        const trees = await Promise.all(members.filter((member) => !isReadOnly(member)).map(treeNow))
        if ((members[0]?.members ? treeOfTask(trees) : trees[0]) !== tree) throw changedSinceShown()
      }
      for (const member of members) {
        if (reviewed) await scopes.markSeen(member, 'all')
        events.changed('review', { worktreeId: member.id })
        records.update(member, { reviewed })
      }
    },
    async 'evidence.sendBack'(request, { signal }) {
      const members = (await worktrees.presentMembers(request.worktreeId)).map(present)
      const texts = await Promise.all(members.map((member) => evidenceText(deps, member, request)))
      const preface = [request.note.trim(), ...texts.flat()].filter(Boolean).join('\n\n')
      // The user has taken the matter in hand, so the automatic tries begin anew.
      for (const worktree of members)
        for (const kind of ['checks', 'pullChecks', 'remarks'] as const)
          records.setSends(worktree, kind, { ...records.of(worktree.id).sends[kind], times: 0 })
      return comments.send(worktrees.get(request.worktreeId), signal, {
        preface,
        ids: request.comments ? undefined : [],
      })
    },
    'automation.get': ({ projectId }) => shown(records.automationOf(projects.get(projectId).id)),
    'automation.update': ({ projectId, ...changes }) =>
      shown(records.setAutomation(projects.get(projectId).id, changes)),
  }
}
