// A scratch checkout is prepared as any worktree is, beside the others so that Smart Copy is as fast. Its row is
// written before its folder, and so a restart finds whatever is left of it.
import { dirname, join } from 'node:path'
import { memberIds, memberName, naming } from '../../../shared/members.ts'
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
  saveMember,
  type Worktrees,
} from '../../checkouts/worktrees/index.ts'
import { removeWorktree } from '../../platform/git/index.ts'
import type { HeavyPlace } from '../../platform/heavy/index.ts'
import { onceWritable } from '../../platform/store/index.ts'
import { deleteFolder } from '../../platform/system/index.ts'
import { addEmptyWorktree, checkOutFiles, completeCheckout } from './checkout.ts'
import { prepare, stageCopy } from './preparing.ts'
import { Progress, stepsAfterCheckout } from './progress.ts'
import type { PreparationJob, StepDeps } from './steps.ts'

export type ScratchDeps = StepDeps & { projects: Projects; worktrees: Worktrees; setups: Setups }

const CLEANUP_LIMIT_MS = 2 * 60_000

const TITLES = {
  landing: ({ title }: Worktree): string => `the landing of ${title}`,
  deep: ({ title }: Worktree): string => `the deep check of ${title}`,
  trial: (): string => 'a trial of the setup',
}

export interface ScratchPart {
  /** The worktree whose work is tested. */
  source: Worktree
  commit: string
  setup: Setup
}

interface ScratchJob extends ScratchPart {
  /** The other members of its task, which get scratch checkouts beside it. */
  beside?: ScratchPart[]
  purpose: keyof typeof TITLES
  place: HeavyPlace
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
  const { folder, members } = worktrees.exists(id) ? worktrees.get(id) : ({} as Partial<Worktree>)
  if (folder && members?.length === 1) await deleteFolder(folder)
  worktrees.forget(id)
  await copies.dropDue()
}

/** Writes the rows, and returns a job for each part, in the order in which they land. */
function register(deps: ScratchDeps, job: ScratchJob): (PreparationJob & ScratchPart)[] {
  const { store, projects, worktrees } = deps
  const { source: own, beside = [], purpose, place, signal, onProgress } = job
  const position = ({ source }: ScratchPart): number => memberIds(own).indexOf(source.id)
  const parts = [job, ...beside].toSorted((first, second) => position(first) - position(second))
  const parent = own.folder
    ? dirname(own.folder)
    : worktrees.folderFor(projects.get(own.projectId), job.setup)
  const folder = join(parent, newScratchName())
  const rows = store.transaction(() =>
    parts.map((part) => {
      const { source, setup } = part
      const [id, name] = [newWorktreeId(purpose), memberName(source)]
      worktrees.insert({
        id,
        projectId: source.projectId,
        path: join(folder, name),
        branch: source.branch,
        base: source.base,
        preparation: { ...READY, steps: stepsAfterCheckout(setup) },
        title: TITLES[purpose](source),
        task: '',
        managed: true,
        pinned: false,
        createdAt: Date.now(),
      })
      if (name) saveMember(store, { worktreeId: id, folder, name, position: position(part), readOnly: false })
      return { id, part }
    }),
  )
  return rows.map(({ id, part: { source, commit, setup } }) => ({
    ...{ source, commit, setup, signal, place },
    project: projects.get(source.projectId),
    worktree: worktrees.get(id),
    progress: new Progress(worktrees, id, (now) => onProgress(now.preparation)),
    grantee: source,
  }))
}

async function checkOut({ git, gate }: ScratchDeps, job: PreparationJob & ScratchPart): Promise<void> {
  const { project, worktree, commit, signal } = job
  await git.write(project.commonDir, () => addEmptyWorktree(git, project, worktree.path, commit))
  await gate.fill(worktree.id, async (held) => {
    await checkOutFiles(held.git, { project, worktree, commit, tree: null, signal })
    await completeCheckout(held.git, project, commit, signal)
  })
}

async function clearAway(deps: ScratchDeps, jobs: PreparationJob[]): Promise<void> {
  const { background, smartCopy, log } = deps
  const report = (error: unknown): void => log('Removing a scratch checkout', error)
  // One's clean-up may need another's files.
  for (const { worktree, setup, progress } of jobs)
    if (progress.find('setup')?.state !== 'waiting' && setup.cleanupScratch && setup.cleanup.length > 0)
      await runCleanup(deps, { worktree, setup, limitMs: CLEANUP_LIMIT_MS }).catch(report)
  for (const { project, worktree } of jobs) {
    await onceWritable(() => remove(deps, worktree), background.signal).catch(report)
    smartCopy.prepareSpare(project)
  }
}

/** Lends `work` a prepared checkout of a commit, whose members are those `beside` it. A failing setup throws `setup-failed`. */
export async function inScratch<Result>(
  deps: ScratchDeps,
  scratchJob: ScratchJob,
  work: (scratch: Worktree, sharing: Sharing | null) => Promise<Result>,
): Promise<Result> {
  const jobs = register(deps, scratchJob)
  const own = jobs.find(({ source }) => source === scratchJob.source) as PreparationJob
  try {
    for (const job of jobs) await naming(memberName(job.source), () => checkOut(deps, job))
    // One after the other, since they share one place on the machine.
    const sharings = new Map<PreparationJob, Sharing | null>()
    for (const job of jobs)
      sharings.set(
        job,
        await naming(memberName(job.source), async () => prepare(deps, job, await stageCopy(deps, job))),
      )
    return await work(deps.worktrees.get(own.worktree.id), sharings.get(own) ?? null)
  } finally {
    // A host that is stopping leaves it to the next one.
    if (!deps.background.signal.aborted) await clearAway(deps, jobs)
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
