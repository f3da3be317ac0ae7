// What every process needs to know of a task with several repositories. Their worktrees are a bundle's members.
import { SpinneyError } from './errors.ts'
import type { AppStatus } from './methods/apps.ts'
import type { Member, Worktree } from './methods/worktrees.ts'

type Placed = Pick<Worktree, 'id' | 'members'>

/** Undefined for a task in one repository. */
export function ownMember({ id, members }: Placed): Member | undefined {
  return members?.find(({ worktreeId }) => worktreeId === id)
}

export const memberName = (worktree: Placed): string => ownMember(worktree)?.name ?? ''

export const isReadOnly = (worktree: Placed): boolean => ownMember(worktree)?.readOnly ?? false

/** The worktrees of its task, which is only itself in a task with one repository. */
export function memberIds({ id, members }: Placed): string[] {
  return members?.map(({ worktreeId }) => worktreeId) ?? [id]
}

/** Where a task should show only once, this member stands for it. */
export function standsForTask({ id, members }: Placed): boolean {
  return (members?.find(({ state }) => state !== 'missing')?.worktreeId ?? id) === id
}

/** A path as it reads from the task's folder. */
export function pathInTask(worktree: Placed, path: string): string {
  return worktree.members ? `${memberName(worktree)}/${path}` : path
}

/** A sentence, with the repository that it is about. */
export function aboutMember(worktree: Placed, text: string): string {
  return worktree.members ? `${memberName(worktree)}: ${text}` : text
}

/** A message for an agent, which may have several repositories before it. */
export function inRepository(worktree: Placed, message: string): string {
  return worktree.members ? `This is about the repository ${memberName(worktree)}.\n\n${message}` : message
}

/** Has an expected failure name the repository that it is about. */
export function failureIn(name: string, error: unknown): unknown {
  if (!name || !(error instanceof SpinneyError) || error.code === 'cancelled') return error
  return new SpinneyError(error.code, `${name}: ${error.message}`, error.hint)
}

export async function naming<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work()
  } catch (error) {
    throw failureIn(name, error)
  }
}

export function refuseReadOnly(worktree: Placed): void {
  if (!isReadOnly(worktree)) return
  throw new SpinneyError(
    'read-only',
    `${memberName(worktree)} is read-only in this task.`,
    'The user can make it writable, in the Git card or with `spinney repos`.',
  )
}

export function memberNamed<Named extends { name: string }>(members: Named[], name: unknown): Named {
  const member = members.find((each) => each.name === name)
  if (member) return member
  throw new SpinneyError(
    'member-not-found',
    `This task has no repository ${String(name)}.`,
    `Choose from ${members.map((each) => each.name).join(', ')}.`,
  )
}

/** What is unusual about it, if anything. */
export function stateOfMember({ state, readOnly }: Member): string {
  return [state !== 'present' && state, readOnly && 'read-only'].filter(Boolean).join(', ')
}

/** Such as "api + web (read-only)". */
export function describeMembers(members: Member[]): string {
  return members
    .map((member) => (stateOfMember(member) ? `${member.name} (${stateOfMember(member)})` : member.name))
    .join(' + ')
}

/** It names the app among all those of its task. */
export function appLabel({ name, member }: Pick<AppStatus, 'name' | 'member'>): string {
  return member ? `${member.name}/${name}` : name
}

/** The projects whose setups run for its task. */
export function projectIdsOf({ projectId, members }: Pick<Worktree, 'projectId' | 'members'>): string[] {
  const reachable = members?.filter(({ state }) => state !== 'missing') ?? []
  return reachable.length > 0 ? reachable.map((member) => member.projectId) : [projectId]
}

const DEPARTED = 'and no longer lands with this task.'

/** The warning that the other members carry once one has left. */
export const departure = (name: string, how: string, remedy: string): string =>
  `${name} ${how}, ${DEPARTED} ${remedy}`

/** Those warnings, for the members that have not come back. */
export function departuresFrom({
  members = [],
  preparation,
}: Pick<Worktree, 'members' | 'preparation'>): string[] {
  return preparation.warnings.filter(
    (text) => text.includes(DEPARTED) && !members.some(({ name }) => text.startsWith(`${name} `)),
  )
}
