import { pathInTask, refuseReadOnly } from '../../../shared/members.ts'
import type { Handlers } from '../../../shared/method.ts'
import type { reviewMethods } from '../../../shared/methods/review.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import {
  isPresentMember,
  present,
  type CheckoutGate,
  type Held,
  type Worktrees,
} from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import {
  amendCommit,
  commitChanges,
  conflictsIn,
  operationInProgress,
  refuseConflictMarkers,
  resetPaths,
  runOnPaths,
} from '../../platform/git/index.ts'
import { refusePaused, remoteState } from '../branches/index.ts'
import type { Changes } from './changes.ts'
import type { Comments } from './comments.ts'
import { discardFiles, discardHunk, latestDiscard, undoDiscard } from './discards.ts'
import { readHistory, refuseAmendingBase } from './history.ts'
import type { Scopes } from './scopes.ts'
import { contentInTree, contentOnDisk } from './sides.ts'
import type { Snapshots } from './snapshots.ts'
import { indexText, putInIndex, readHunks, requireHunk } from './staging.ts'
import { previewUndo, turnState, undoTurn } from './task-undo.ts'
import type { TurnUndo } from './turn-undo.ts'
import { setViewed } from './viewed.ts'

type Deps = Foundations & {
  worktrees: Worktrees
  gate: CheckoutGate
  changes: Changes
  scopes: Scopes
  snapshots: Snapshots
  turnUndo: TurnUndo
  comments: Comments
}

export function reviewHandlers(deps: Deps): Handlers<typeof reviewMethods> {
  const { git, store, worktrees, gate, snapshots, changes, scopes, comments } = deps
  const open = (worktreeId: string): Worktree => present(worktrees.get(worktreeId))
  const unlessPaused = <Result>(worktreeId: string, work: (held: Held) => Promise<Result>): Promise<Result> =>
    gate.change(worktreeId, (held) => refusePaused(held).then(() => work(held)))
  return {
    'review.summary': ({ worktreeId }) => changes.summary(open(worktreeId)),
    async 'review.branch'({ worktreeId }) {
      const worktree = open(worktreeId)
      const [head, status] = await Promise.all([
        git.text(worktree.path, ['rev-parse', 'HEAD']),
        changes.status(worktree.path),
      ])
      return {
        head,
        operation: await operationInProgress(git, worktree.path),
        conflicts: conflictsIn(status),
        remote: await remoteState(git, worktree, head),
      }
    },
    'review.changes': ({ worktreeId, scope }) => changes.files(open(worktreeId), scope),
    'review.uncommitted': ({ worktreeId }) => changes.uncommitted(open(worktreeId)),
    async 'review.diff'({ worktreeId, scope, path, oldPath }) {
      const worktree = open(worktreeId)
      const { from, to } = await scopes.range(worktree, scope)
      const after = await (to
        ? contentInTree(git, worktree.path, to, path)
        : contentOnDisk(git, worktree.path, path))
      const before = await contentInTree(git, worktree.path, from, oldPath ?? path)
      const hunks =
        scope === 'uncommitted' && !oldPath ? await readHunks(git, worktree.path, path, before, after) : []
      return { before, after, hunks: hunks.map(({ id, side, line, staged }) => ({ id, side, line, staged })) }
    },
    async 'review.patch'({ worktreeId, scope, withPatch, only }) {
      const asked = worktrees.get(worktreeId)
      const isWhole = asked.members !== undefined && !only
      const parts = (isWhole ? worktrees.membersOf(asked).filter(isPresentMember) : [present(asked)]).map(
        async (member) => {
          // The patch of a whole task applies in its folder.
          const start = isWhole ? pathInTask(member, '') : ''
          const [files, patch] = await Promise.all([
            changes.files(member, scope),
            withPatch ? changes.patch(member, scope, start) : '',
          ])
          return {
            patch,
            files: files.map((file) => ({
              ...file,
              path: start + file.path,
              oldPath: file.oldPath && start + file.oldPath,
            })),
          }
        },
      )
      const all = await Promise.all(parts)
      return { files: all.flatMap(({ files }) => files), patch: all.map(({ patch }) => patch).join('') }
    },
    'review.history': ({ worktreeId, limit }) => readHistory(deps, open(worktreeId), limit),
    async 'review.markViewed'({ worktreeId, scope, paths, viewed, shownAt = Date.now() }) {
      const worktree = open(worktreeId)
      if (scope !== 'unseen')
        await setViewed(
          store,
          worktree,
          scope,
          await scopes.range(worktree, scope),
          paths,
          viewed ? shownAt : null,
        )
      // The other scopes show only a part of what has happened to a file.
      if (scope === 'all' || scope === 'unseen')
        await (viewed ? scopes.markSeen(worktree, paths, shownAt) : scopes.markUnseen(worktree, paths))
    },
    'review.stage': ({ worktreeId, paths }) =>
      unlessPaused(worktreeId, async ({ git, worktree: { path: checkout } }) => {
        const conflicted = new Set(conflictsIn(await changes.status(checkout)))
        await refuseConflictMarkers(
          checkout,
          paths.filter((path) => conflicted.has(path)),
        )
        // Git refuses a path that is gone from both the disk and the index, as a staged deletion is.
        const unstaged = new Set(
          (await changes.status(checkout)).filter(({ staged }) => staged !== 'yes').map(({ path }) => path),
        )
        await runOnPaths(
          git,
          checkout,
          ['add', '--all'],
          paths.filter((path) => unstaged.has(path)),
        )
      }),
    'review.unstage': ({ worktreeId, paths }) =>
      unlessPaused(worktreeId, ({ git }) => resetPaths(git, git.checkout, 'HEAD', paths)),
    'review.stageHunk': ({ worktreeId, path, hunkId, staged }) =>
      gate.change(worktreeId, async ({ git, worktree: { path: checkout } }) => {
        const hunk = await requireHunk(git, checkout, path, hunkId, await contentOnDisk(git, checkout, path))
        await putInIndex(git, checkout, path, indexText(hunk, staged))
      }),
    'review.discard': ({ worktreeId, paths }) =>
      gate.change(worktreeId, async ({ git, worktree }) => ({
        id: await discardFiles({ git, snapshots }, worktree, paths),
      })),
    'review.discardHunk': ({ worktreeId, path, hunkId }) =>
      gate.change(worktreeId, async ({ git, worktree }) => ({
        id: await discardHunk({ git, snapshots }, worktree, path, hunkId),
      })),
    async 'review.undoable'({ worktreeId }) {
      const worktree = open(worktreeId)
      return { ...(await turnState(deps, worktreeId)), discard: latestDiscard(snapshots, worktree) }
    },
    'review.undoDiscard': ({ worktreeId, id }) =>
      gate.change(worktreeId, ({ git, worktree }) => undoDiscard({ git, snapshots }, worktree, id)),
    'review.previewUndo': ({ worktreeId, undoId }) => previewUndo(deps, worktreeId, undoId),
    'review.undoTurn': (request) => undoTurn(deps, request),
    'review.commit': ({ worktreeId, message, shown }) =>
      unlessPaused(worktreeId, async ({ git, worktree }) => {
        refuseReadOnly(worktree)
        return { commit: await commitChanges(git, message, { what: 'staged', shown }) }
      }),
    'review.amend': ({ worktreeId, message, shown }) =>
      unlessPaused(worktreeId, async ({ git, worktree }) => {
        await refuseAmendingBase(deps, worktree)
        return { commit: await amendCommit(git, message, shown) }
      }),
    'comments.list': ({ worktreeId }) => comments.list(worktreeId),
    'comments.save': ({ worktreeId, ...comment }) => comments.save(open(worktreeId).id, comment),
    'comments.keep': ({ worktreeId, id }) => comments.keep(worktreeId, id),
    'comments.remove': ({ worktreeId, id }) => comments.remove(worktreeId, id),
    'comments.send': ({ worktreeId, ids }, { signal }) =>
      comments.send(worktrees.get(worktreeId), signal, { ids }),
  }
}
