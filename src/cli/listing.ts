import { memberIds } from '../shared/members.ts'
import type { Agent } from '../shared/methods/agents.ts'
import type { Worktree } from '../shared/methods/worktrees.ts'
import type { Context } from './context.ts'

export interface Listed extends Pick<
  Worktree,
  | 'id'
  | 'title'
  | 'branch'
  | 'rebasing'
  | 'path'
  | 'base'
  | 'managed'
  | 'ports'
  | 'missing'
  | 'locked'
  | 'folder'
  | 'members'
> {
  state: Worktree['preparation']['state']
  agents: Pick<Agent, 'id' | 'name' | 'state' | 'detail' | 'pid'>[]
}

export function toListed(
  {
    id,
    title,
    branch,
    rebasing,
    path,
    base,
    managed,
    ports,
    missing,
    locked,
    preparation,
    folder,
    members,
  }: Worktree,
  all: Agent[],
): Listed {
  const agents = all
    .filter(({ worktreeId }) => memberIds({ id, members }).includes(worktreeId))
    .map(({ id, name, state, detail, pid }) => ({ id, name, state, detail, pid }))
  return {
    branch,
    path,
    base,
    managed,
    ports,
    agents,
    id,
    title,
    state: preparation.state,
    missing,
    locked,
    rebasing,
    folder,
    members,
  }
}

/** A worktree as `spinney list` shows it. */
export async function listed(context: Context, worktree: Worktree): Promise<Listed> {
  return toListed(worktree, await context.call('agents.list', { worktreeId: worktree.id }))
}
