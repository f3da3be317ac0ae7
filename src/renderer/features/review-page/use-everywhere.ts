import { useQueries } from '@tanstack/react-query'
import type { Project } from '../../../shared/methods/projects.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { HERE, machineOf } from '../../host/places.ts'
import { useProjects } from '../../host/projects.ts'
import { hostQuery } from '../../host/queries.ts'

export interface Located {
  project: Project
  worktree: Worktree
}

export interface Everywhere {
  find: (worktreeId: string | undefined) => Located | undefined
  isKnown: boolean
  hasSeveralProjects: boolean
}

/** The worktrees of every project. */
export function useEverywhere(): Everywhere {
  const projects = useProjects()?.filter(({ missing }) => !missing) ?? []
  const lists = useQueries({
    queries: projects.map(({ id }) => hostQuery('worktrees.list', { projectId: id })),
  })
  const all = new Map(
    projects.flatMap((project, index) =>
      (lists[index]?.data ?? []).map((worktree) => [worktree.id, { project, worktree }] as const),
    ),
  )
  return {
    find: (worktreeId) => all.get(worktreeId ?? ''),
    // Nothing waits for another machine.
    isKnown: projects.every(
      ({ id }, index) => machineOf({ projectId: id }) !== HERE || !lists[index]?.isPending,
    ),
    hasSeveralProjects: projects.length > 1,
  }
}
