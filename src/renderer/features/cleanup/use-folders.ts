import { useQueries } from '@tanstack/react-query'
import type { Output } from '../../../shared/contract.ts'
import { describeMembers, standsForTask } from '../../../shared/members.ts'
import type { Assessment, Finding } from '../../../shared/methods/cleanup.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { projectLabel, useProjects } from '../../host/projects.ts'
import { hostQuery } from '../../host/queries.ts'
import { hasFiles } from '../worktrees/index.ts'

/** A worktree, and what is known of it so far. */
export interface Folder {
  worktree: Worktree
  /** Empty while there is only one project. */
  projectName: string
  assessment: Assessment | undefined
  findings: Finding[] | undefined
  /** Why it could not be inspected. */
  trouble: string | undefined
  size: Output<'sizes.worktree'> | undefined
}

/** Every worktree of every project. The list comes at once, and the slow parts fill in. */
export function useFolders(): Folder[] {
  const projects = useProjects()?.filter(({ missing }) => !missing) ?? []
  const lists = useQueries({
    queries: projects.map(({ id }) => hostQuery('worktrees.list', { projectId: id })),
  })
  const assessments = useQueries({
    queries: projects.map(({ id }) => hostQuery('cleanup.assess', { projectId: id })),
  }).flatMap(({ data }) => data ?? [])
  const worktrees = lists
    .flatMap(({ data }) => data ?? [])
    .filter((worktree) => !worktree.isMain && standsForTask(worktree))
  const assessed = new Map(assessments.map((assessment) => [assessment.worktreeId, assessment]))
  // After the assessment, which decides where a row goes and should not queue behind a hundred inspections.
  const ready = worktrees.filter(
    (worktree) => assessed.has(worktree.id) && (worktree.missing || hasFiles(worktree)),
  )
  const findings = useQueries({
    queries: ready.map(({ id }) => hostQuery('contents.unsaved', { worktreeId: id })),
  })
  const sizes = useQueries({
    queries: ready.map(({ id }) => hostQuery('sizes.worktree', { worktreeId: id })),
  })

  return worktrees.map((worktree) => {
    const index = ready.indexOf(worktree)
    const project = projects.find(({ id }) => id === worktree.projectId)
    return {
      worktree,
      projectName: worktree.members
        ? describeMembers(worktree.members)
        : project && projects.length > 1
          ? projectLabel(project)
          : '',
      assessment: assessed.get(worktree.id),
      findings: findings[index]?.data,
      trouble: findings[index]?.error?.message,
      size: sizes[index]?.data,
    }
  })
}

export function totalBytes(folders: Folder[]): number {
  return folders.reduce((sum, { size }) => sum + (size?.bytes ?? 0), 0)
}
