// The host's side of `spinney heavy`. The place goes with the caller's connection, so also when that is killed.
import type { Caller, Handlers } from '../../../shared/method.ts'
import type { HeavyJob, heavyMethods } from '../../../shared/methods/heavy.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { untilAborted } from '../../../shared/peer.ts'
import { firstLine } from '../../../shared/text.ts'
import { knownCheckouts, type Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { isInside, listProcesses, realPath, treeOf } from '../../platform/system/index.ts'

export function heavyHandlers({
  heavy,
  store,
  worktrees,
}: Foundations & { worktrees: Worktrees }): Handlers<typeof heavyMethods> {
  function worktreeOf(caller: Caller, cwd: string): Worktree | null {
    if (caller.kind === 'agent') return worktrees.get(caller.worktreeId)
    const [innermost] = knownCheckouts(store)
      .filter(({ id, path }) => isInside(path, realPath(cwd)) && worktrees.exists(id))
      .sort((first, second) => second.path.length - first.path.length)
    return innermost ? worktrees.get(innermost.id) : null
  }

  /** Build tools such as Turborepo drop the variables that they do not know, so its ancestors are asked too. */
  async function enclosingPlace(named: string | undefined, pid: number): Promise<string | undefined> {
    const places = heavy.load().running.map(({ id }) => id)
    if (places.length === 0) return undefined
    if (named && places.includes(named)) return named
    const processes = await listProcesses()
    return places.find((id) => treeOf(processes, [], `SPINNEY_HEAVY=${id}`).includes(pid))
  }

  return {
    'heavy.list'(_input, { caller }) {
      const shown = (job: HeavyJob): HeavyJob =>
        caller.kind === 'user' || caller.projectId === job.projectId
          ? job
          : { ...job, label: 'Work outside this project', projectId: null, worktreeId: null, worktree: null }
      const load = heavy.load()
      return { ...load, running: load.running.map(shown), waiting: load.waiting.map(shown) }
    },
    async 'heavy.hold'({ label, cwd, pid, within, resumes }, { caller, signal, emit }) {
      const enclosing = resumes ? undefined : await enclosingPlace(within, pid)
      if (enclosing) return emit({ place: enclosing, why: '' })
      const request = {
        id: resumes,
        runsAlready: resumes !== undefined,
        label: firstLine(label),
        worktree: worktreeOf(caller, cwd),
        urgent: caller.kind === 'user',
        signal,
        onWait: (why: string) => emit({ place: null, why }),
      }
      await heavy.run(request, async ({ id }) => {
        emit({ place: id, why: '' })
        await untilAborted(signal)
      })
    },
  }
}
