// A scratch checkout is prepared as any worktree is, beside the others so that Smart Copy is as fast. Its row is
// written before its folder, and so a restart finds whatever is left of it.
import { join } from 'node:path'
import type { Preparation, Worktree } from '../../../shared/methods/worktrees.ts'
import { runCleanup } from '../../checkouts/environments/index.ts'
import type { Sharing } from '../../checkouts/isolation/index.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import type { Setup, Setups } from '../../checkouts/setup/index.ts'
import {
  isScratch,
  newScratchName,
  newWorktreeId,
  READY,
  rowsOf,
  type Worktrees,
} from '../../checkouts/worktrees/index.ts'
import { removeWorktree } from '../../platform/git/index.ts'
import type { HeavyPlace } from '../../platform/heavy/index.ts'
import { onceWritable } from '../../platform/store/index.ts'
import { deleteFolder } from '../../platform/system/index.ts'
import { addEmptyWorktree, checkOutFiles, completeCheckout } from './checkout.ts'
import { prepare, stageCopy } from './preparing.ts'
import { Progress, stepsAfterCheckout } from './progress.ts'
import type { StepDeps } from './steps.ts'

export type ScratchDeps = StepDeps & { projects: Projects; worktrees: Worktrees; setups: Setups }

const CLEANUP_LIMIT_MS = 2 * 60_000

const TITLES = {
  landing: ({ title }: Worktree): string => `the landing of ${title}`,
  deep: ({ title }: Worktree): string => `the deep check of ${title}`,
  trial: (): string => 'a trial of the setup',
}

interface ScratchJob {
  /** The worktree whose work is tested. */
  source: Worktree
  purpose: keyof typeof TITLES
  place: HeavyPlace
  commit: string
  setup: Setup
  signal: AbortSignal
  onProgress: (preparation: Preparation) => void
}

async function remove(
  { git, projects, worktrees, terminals, copies }: ScratchDeps,
  { id, projectId, path }: Pick<Worktree, 'id' | 'projectId' | 'path'>,
): Promise<void> {
  const { commonDir } = projects.get(projectId)
  await terminals.closeAll(id)
  // Also where Git has lost its record of it.
  await deleteFolder(path)
  await removeWorktree(git, commonDir, path, 'disposable')
  copies.release(id)
  worktrees.forget(id)
  await copies.dropDue()
}

/** Lends `work` a prepared checkout of a commit. A failing setup throws `setup-failed`. */
export async function inScratch<Result>(
  deps: ScratchDeps,
  { source, purpose, place, commit, setup, signal, onProgress }: ScratchJob,
  work: (scratch: Worktree, sharing: Sharing | null) => Promise<Result>,
): Promise<Result> {
  const { git, gate, projects, worktrees, smartCopy, background, log } = deps
  const project = projects.get(source.projectId)
  const [id, path] = [newWorktreeId(purpose), join(worktrees.folderFor(project, setup), newScratchName())]
  const preparation = { ...READY, steps: stepsAfterCheckout(setup) }
  const { projectId, branch, base } = source
  worktrees.insert({
    id,
    projectId,
    path,
    branch,
    base,
    preparation,
    title: TITLES[purpose](source),
    task: '',
    managed: true,
    pinned: false,
    createdAt: Date.now(),
  })
  const worktree = worktrees.get(id)
  const progress = new Progress(worktrees, id, (now) => onProgress(now.preparation))
  const job = { project, worktree, setup, progress, signal, place, grantee: source }
  try {
    await git.write(project.commonDir, () => addEmptyWorktree(git, project, path, commit))
    await gate.fill(id, async (held) => {
      await checkOutFiles(held.git, { project, worktree, commit, tree: null, signal })
      await completeCheckout(held.git, project, commit, signal)
    })
    const sharing = await prepare(deps, job, await stageCopy(deps, job))
    return await work(worktrees.get(id), sharing)
  } finally {
    // A host that is stopping leaves it to the next one.
    if (!background.signal.aborted) {
      const cleanUp =
        progress.find('setup')?.state !== 'waiting' && setup.cleanupScratch && setup.cleanup.length > 0
          ? runCleanup(deps, { worktree, setup, limitMs: CLEANUP_LIMIT_MS })
          : Promise.resolve()
      await cleanUp
        .finally(() => onceWritable(() => remove(deps, worktree), background.signal))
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
        setup.cleanupScratch &&
        setup.cleanup.length > 0 &&
        deps.setups.isTrusted(projects.get(worktree.projectId), setup)
      )
        await runCleanup(deps, { worktree, setup, limitMs: CLEANUP_LIMIT_MS })
      await remove(deps, worktree)
    } catch (error) {
      log('Removing a scratch checkout', error)
    }
  }
}
