import { create } from 'zustand'
import type { Place } from '../../../shared/methods/host.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { useMachineNames } from '../../host/machines.ts'
import { machineOf } from '../../host/places.ts'
import { knownProjects, useProjects } from '../../host/projects.ts'
import { hostQuery, queryClient, useHost } from '../../host/queries.ts'
import { readView, saveView, useViews } from '../../host/views.ts'
import { openCard } from './card-requests.ts'
import { openBoardWith } from './members.ts'

/** The full page that covers the boards, if any, the part of it that is shown, and the lane that the user was led to. */
export const usePage = create<{ page: string | null; part?: string; lane?: string }>(() => ({ page: null }))

/** The machine that the user has chosen to see on the open page. */
const useChosenMachine = create<string | undefined>(() => undefined)

export function showMachine(machine: string): void {
  useChosenMachine.setState(machine, true)
}

export function openPage(page: string | null, part?: string, lane?: string): void {
  if (page !== usePage.getState().page) useChosenMachine.setState(undefined, true)
  usePage.setState({ page, part, lane })
}

export function goTo({ projectId, worktreeId, agentId, groupId, lane }: Place): void {
  if (!projectId) return
  openPage(null)
  saveView('project', projectId)
  if (groupId) return openPage('groups', groupId, lane)
  if (worktreeId) saveView(`open:${projectId}`, worktreeId)
  if (worktreeId && agentId) openCard(worktreeId, { kind: 'agent', subject: agentId })
}

export function openWorktree({ projectId, id }: Worktree): void {
  goTo({ projectId, worktreeId: id })
}

/** For a card that is asked for from a page, which lies over its board. */
export function uncoverBoard(worktreeId: string): void {
  if (openBoardWith(worktreeId)) return openPage(null)
  const worktree = queryClient
    .getQueriesData<Worktree[]>({ queryKey: ['worktrees.list'] })
    .flatMap(([, worktrees = []]) => worktrees)
    .find(({ id }) => id === worktreeId)
  if (worktree) openWorktree(worktree)
}

export function closeWorktree(projectId: string): void {
  openPage(null)
  saveView(`open:${projectId}`, undefined)
}

export function chosenProject(projects: Project[] | undefined, id: string | undefined): Project | undefined {
  return projects?.find((project) => project.id === id) ?? projects?.[0]
}

export function chosenCheckout(all: Worktree[] | undefined, id: string | undefined): Worktree | undefined {
  return all?.find((worktree) => worktree.id === id) ?? all?.find(({ isMain }) => isMain)
}

export function isBoardShown(worktreeId: string): boolean {
  const projectId = chosenProject(knownProjects(), readView('project'))?.id
  if (!projectId || usePage.getState().page !== null) return false
  const worktrees = queryClient.getQueryData<Worktree[]>(hostQuery('worktrees.list', { projectId }).queryKey)
  return chosenCheckout(worktrees, readView(`open:${projectId}`))?.id === worktreeId
}

export function useProject(): Project | undefined {
  const projects = useProjects()
  const id = useViews((views) => views.project)
  return chosenProject(projects, id)
}

/** For what each machine has of its own, such as its agents' programs. Unless the user chooses, the open project's. */
export function useShownMachine(): string {
  const project = useProject()
  const chosen = useChosenMachine()
  const isKnown = useMachineNames().some((name) => name === chosen)
  return chosen !== undefined && isKnown ? chosen : machineOf(project && { projectId: project.id })
}

/** The checkout whose board is on top: the open worktree, else the main one. */
export function useCheckout(): Worktree | undefined {
  const project = useProject()
  const worktrees = useHost(
    'worktrees.list',
    project && !project.missing ? { projectId: project.id } : null,
  ).data
  const id = useViews((views) => views[`open:${project?.id}`])
  return chosenCheckout(worktrees, id)
}
