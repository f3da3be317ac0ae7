// A scratch checkout is prepared as any worktree is, beside the others so that Smart Copy is as fast. Its row is
// written before its folder, and so a restart finds whatever is left of it.
import { join } from 'node:path'
import type { Worktree } from '../../shared/methods/worktrees.ts'
import { addEmptyWorktree, checkOutFiles, completeCheckout } from '../creation/checkout.ts'
import { NOT_STARTED, Progress } from '../creation/progress.ts'
import { placeCopy, setupStep, stageCopy, type StepDeps } from '../creation/steps.ts'
import { listGitWorktrees } from '../git/worktree-list.ts'
import type { Projects } from '../projects/projects.ts'
import { runSteps } from '../setup/run-steps.ts'
import type { Setup } from '../setup/setup.ts'
import type { Setups } from '../setup/setups.ts'
import { deleteFolder } from '../system/folders.ts'
import { newWorktreeId, rowsOf } from '../worktrees/rows.ts'
import { isScratch, newScratchName } from '../worktrees/scratch-folders.ts'
import type { Worktrees } from '../worktrees/worktrees.ts'

export type ScratchDeps = StepDeps & { projects: Projects; worktrees: Worktrees; setups: Setups }

const CLEANUP_LIMIT_MS = 2 * 60_000

interface ScratchJob {
  /** The worktree whose work is tested. */
  source: Worktree
  commit: string
  setup: Setup
  signal: AbortSignal
  onTerminal: (terminalId: string | null) => void
}

async function remove(
  { git, projects, worktrees, terminals }: ScratchDeps,
  { id, projectId, path }: Pick<Worktree, 'id' | 'projectId' | 'path'>,
): Promise<void> {
  const { commonDir } = projects.get(projectId)
  await terminals.closeAll(id)
  await deleteFolder(path)
  await git.write(commonDir, async () => {
    if ((await listGitWorktrees(git, commonDir)).some((checkout) => checkout.path === path))
      await git.run(commonDir, ['worktree', 'remove', '--force', '--force', '--', path])
  })
  worktrees.forget(id)
}

/** Lends `work` a prepared checkout of a commit. A failing setup throws `setup-failed`. */
export async function inScratch<Result>(
  deps: ScratchDeps,
  { source, commit, setup, signal, onTerminal }: ScratchJob,
  work: (scratch: Worktree) => Promise<Result>,
): Promise<Result> {
  const { git, projects, worktrees, smartCopy, background, log } = deps
  const project = projects.get(source.projectId)
  const [id, path] = [newWorktreeId('landing'), join(worktrees.folderFor(project, setup), newScratchName())]
  const preparation = {
    ...NOT_STARTED,
    state: 'ready' as const,
    steps: NOT_STARTED.steps.filter(({ name }) => name === 'copy' || name === 'setup'),
  }
  const { projectId, branch, base } = source
  worktrees.insert({
    id,
    projectId,
    path,
    branch,
    base,
    preparation,
    title: `the landing of ${source.title}`,
    task: '',
    managed: true,
    pinned: false,
    createdAt: Date.now(),
  })
  const worktree = worktrees.get(id)
  const progress = new Progress(worktrees, id, (now) => onTerminal(now.preparation.terminalId))
  const job = { project, worktree, setup, progress, signal, grantee: source }
  let setUp = false
  try {
    await git.write(project.commonDir, () => addEmptyWorktree(git, project, path, commit))
    await checkOutFiles(git, { path, commit, tree: null, signal })
    await completeCheckout(git, project, path, commit, signal)
    await placeCopy(deps, job, await stageCopy(deps, job))
    setUp = true
    await setupStep(deps, job)
    return await work(worktree)
  } finally {
    // A host that is stopping leaves it to the next one.
    if (!background.signal.aborted) {
      const cleanUp =
        setUp && setup.cleanup.length > 0
          ? runSteps(deps, { worktree, setup, kind: 'cleanup', limitMs: CLEANUP_LIMIT_MS })
          : Promise.resolve()
      await cleanUp
        .finally(() => remove(deps, worktree))
        .catch((error: unknown) => log('Removing a scratch checkout', error))
      smartCopy.prepareSpare(project)
    }
  }
}

export async function removeLeftovers(deps: ScratchDeps): Promise<void> {
  const { projects, store, worktrees, environments, terminals, log } = deps
  const rows = projects
    .list()
    .filter(({ missing }) => !missing)
    .flatMap(({ id }) => rowsOf(store, id).filter(isScratch))
  for (const { id } of rows) {
    try {
      const worktree = worktrees.get(id)
      await terminals.closeAll(id)
      const setup = await environments.usableSetup(worktree.projectId)
      if (
        !worktree.missing &&
        setup.cleanup.length > 0 &&
        deps.setups.isTrusted(projects.get(worktree.projectId), setup)
      )
        await runSteps(deps, { worktree, setup, kind: 'cleanup', limitMs: CLEANUP_LIMIT_MS })
      await remove(deps, worktree)
    } catch (error) {
      log('Removing a scratch checkout', error)
    }
  }
}
