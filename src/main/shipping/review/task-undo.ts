import { z } from 'zod'
import { aboutMember, memberName, naming, pathInTask } from '../../../shared/members.ts'
import { reviewMethods, type Undoable, type UndoPreview } from '../../../shared/methods/review.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import {
  isPresentMember,
  present,
  type CheckoutGate,
  type Worktrees,
} from '../../checkouts/worktrees/index.ts'
import { digestOf } from '../../platform/git/index.ts'
import { newId } from '../../platform/system/index.ts'
import type { Snapshots } from './snapshots.ts'
import { editedSince, filesChanged, type TurnUndo } from './turn-undo.ts'
// A turn is the task's, so it is undone and redone in all its repositories. Their undos share one id.

type Deps = { worktrees: Worktrees; gate: CheckoutGate; snapshots: Snapshots; turnUndo: TurnUndo }
type Request = z.output<(typeof reviewMethods)['review.undoTurn']['input']>

function membersOf({ worktrees }: Deps, worktreeId: string): Worktree[] {
  const worktree = worktrees.get(worktreeId)
  return worktree.members ? worktrees.membersOf(worktree).filter(isPresentMember) : [present(worktree)]
}

/** Those with a part in the turn or the undo. If none has, the first is left to say so. */
async function concerned(deps: Deps, worktreeId: string, undoId: string | undefined): Promise<Worktree[]> {
  const { snapshots, turnUndo } = deps
  const members = membersOf(deps, worktreeId)
  if (members.length === 1) return members
  for (const member of members) await turnUndo.settle(member)
  const taking = members.filter((member) =>
    undoId ? snapshots.get(member, `undo-${undoId}`) : snapshots.lastTurn(member),
  )
  return taking.length > 0 ? taking : members.slice(0, 1)
}

export async function turnState(
  deps: Deps,
  worktreeId: string,
): Promise<Pick<Undoable, 'turn' | 'undoneTurns'>> {
  const members = membersOf(deps, worktreeId)
  const states = await Promise.all(
    members.map(async (member) => ({ member, ...(await deps.turnUndo.state(member)) })),
  )
  const undos = states.flatMap(({ member, undoneTurns }) =>
    undoneTurns.map((undo) => ({ ...undo, label: aboutMember(member, undo.label) })),
  )
  return {
    turn:
      (['running', 'undone', 'done'] as const).find((kind) => states.some(({ turn }) => turn === kind)) ??
      'none',
    undoneTurns: [...Map.groupBy(undos, ({ id }) => id)]
      .map(([id, parts]) => ({
        id,
        label: parts.map(({ label }) => label).join('; '),
        undoneAt: parts[0]?.undoneAt ?? 0,
      }))
      .sort((first, second) => second.undoneAt - first.undoneAt),
  }
}

async function previews(
  deps: Deps,
  worktreeId: string,
  undoId: string | undefined,
): Promise<[Worktree, UndoPreview][]> {
  const members = await concerned(deps, worktreeId, undoId)
  return Promise.all(members.map(async (member) => [member, await deps.turnUndo.preview(member, undoId)]))
}

const digestOfAll = (parts: [Worktree, UndoPreview][]): string =>
  digestOf(parts.map(([, { digest }]) => digest))

export async function previewUndo(
  deps: Deps,
  worktreeId: string,
  undoId: string | undefined,
): Promise<UndoPreview> {
  const parts = await previews(deps, worktreeId, undoId)
  const [[first, alone]] = parts as [[Worktree, UndoPreview]]
  if (!first.members) return alone
  const placed = <File extends { path: string }>(member: Worktree, files: File[]): File[] =>
    files.map((file) => ({ ...file, path: pathInTask(member, file.path) }))
  return {
    files: parts.flatMap(([member, { files }]) => placed(member, files)),
    leftAlone: parts.flatMap(([member, { leftAlone }]) => placed(member, leftAlone)),
    yours: parts.flatMap(([member, { yours }]) => yours.map((path) => pathInTask(member, path))),
    digest: digestOfAll(parts),
  }
}

export async function undoTurn(deps: Deps, { worktreeId, undone, ...choice }: Request): Promise<void> {
  const { worktrees, gate, turnUndo } = deps
  const id = newId()
  const apply = (member: string, chosen: typeof choice): Promise<void> =>
    gate.change(member, (held) => (undone ? turnUndo.undo(held, chosen, id) : turnUndo.redo(held, chosen)))
  if (!worktrees.get(worktreeId).members) return apply(worktreeId, choice)

  const undoId = undone
    ? undefined
    : (choice.undoId ?? (await turnState(deps, worktreeId)).undoneTurns[0]?.id)
  if (!undone && !undoId) return
  // All are looked at before any is changed.
  const parts = await previews(deps, worktreeId, undoId)
  if (choice.shown !== undefined && choice.shown !== digestOfAll(parts)) throw filesChanged()
  const leftAlone = parts.flatMap(([member, preview]) =>
    preview.leftAlone.map(({ path }) => pathInTask(member, path)),
  )
  const unnamed =
    choice.shown === undefined ? leftAlone.filter((path) => !choice.leaveOut.includes(path)) : []
  if (unnamed.length > 0) throw editedSince(unnamed)
  for (const [member, { digest }] of parts) {
    const start = pathInTask(member, '')
    const leaveOut = choice.leaveOut
      .filter((path) => path.startsWith(start))
      .map((path) => path.slice(start.length))
    await naming(memberName(member), () =>
      apply(member.id, { undoId, leaveOut, shown: choice.shown && digest }),
    )
  }
}
