// Proves a setup: two scratch worktrees of the base, their apps running side by side, and the checks.
import { messageOf, SpinneyError, toFailure } from '../../../shared/errors.ts'
import type { CallContext } from '../../../shared/method.ts'
import type { SetupDraft, Trial, TrialProgress } from '../../../shared/methods/setup.ts'
import type { Preparation, Worktree } from '../../../shared/methods/worktrees.ts'
import { endOf } from '../../../shared/quoting.ts'
import { listSome } from '../../../shared/text.ts'
import type { Sharing } from '../../checkouts/isolation/index.ts'
import type { Setup } from '../../checkouts/setup/index.ts'
import { detectBase, readBase, readStatus } from '../../platform/git/index.ts'
import type { HeavyPlace } from '../../platform/heavy/index.ts'
import { failureLog, type Checks } from '../checks/index.ts'
import { inScratch, type ScratchDeps } from '../creation/index.ts'
import { tryApps, type AppDeps } from './try-apps.ts'

type Deps = ScratchDeps & AppDeps & { checks: Checks }
type Step = Trial['steps'][number]

interface Run {
  source: Worktree
  commit: string
  setup: Setup
  place: HeavyPlace
  signal: AbortSignal
  report: (step: Step) => void
  show: (now: string, terminalId?: string | null) => void
}

/** Reports the preparation as a step, and goes on with `work` if it passed. */
async function prepared(
  deps: Deps,
  run: Run,
  which: string,
  work: (scratch: Worktree, sharing: Sharing | null) => Promise<void>,
): Promise<void> {
  const name = `Prepare ${which} worktree`
  const onProgress = ({ terminalId }: Preparation): void =>
    run.show(`Preparing ${which} worktree`, terminalId)
  let isPrepared = false
  run.show(`Preparing ${which} worktree`)
  try {
    await inScratch(deps, { ...run, purpose: 'trial', onProgress }, async (scratch, sharing) => {
      const left = (await readStatus(deps.git, scratch.path)).map(({ path }) => path)
      const untidy = left.length > 0 ? [`The setup leaves changes that Git sees: ${listSome(left)}.`] : []
      isPrepared = true
      run.report({ name, ok: true, detail: [...scratch.preparation.warnings, ...untidy].join('\n') })
      await work(scratch, sharing)
    })
  } catch (error) {
    run.signal.throwIfAborted()
    if (isPrepared) throw error
    const { code, message, hint } = toFailure(error)
    run.report({ name, ok: false, detail: code === 'setup-failed' ? message : `${message} ${hint}` })
  }
}

function sharingStep({ leaks, notes }: Sharing): Step {
  const detail = [...leaks, ...notes].join('\n') || 'Its dotenv files name nothing of another checkout.'
  return { name: 'Own addresses and data', ok: leaks.length === 0, detail }
}

async function checksStep(
  { checks }: Deps,
  { setup, place, signal, show }: Run,
  scratch: Worktree,
): Promise<Step> {
  const name = 'Checks'
  try {
    const onTerminal = (terminalId: string): void => show('Running the checks', terminalId)
    const result = await checks.run(scratch, { setup, place, signal, onTerminal })
    const { outcome, summary } = result
    const ok = outcome === 'passed' || outcome === 'none'
    return { name, ok, detail: ok ? summary : `${summary}\n${endOf(failureLog(result), 30)}` }
  } catch (error) {
    signal.throwIfAborted()
    return { name, ok: false, detail: messageOf(error) }
  }
}

export async function verifySetup(
  deps: Deps,
  { projectId, draft }: { projectId: string; draft?: SetupDraft },
  { signal, emit }: CallContext<TrialProgress>,
): Promise<Trial> {
  const { git, projects, setups, worktrees, background } = deps
  const project = projects.get(projectId)
  const setup = await (draft ? setups.loadDraft(project, draft) : setups.loadTrusted(project))
  const [source] = await worktrees.list(projectId)
  if (!source || (!draft && setup.source === null))
    throw new SpinneyError(
      'no-setup',
      'This project has no setup to try.',
      'Save one first, as with `spinney setup propose --save`.',
    )
  const base = await readBase(git, project.commonDir, await detectBase(git, project.commonDir))

  const steps: Step[] = []
  const result = (): Trial => ({ ok: steps.every(({ ok }) => ok), steps: [...steps] })
  const show = (now: string, terminalId: string | null = null): void => emit({ ...result(), now, terminalId })
  const report = (step: Step): void => {
    steps.push(step)
    show('Tidying up')
  }
  function tryBoth(run: Run): Promise<void> {
    return prepared(deps, run, 'the first', (first, sharing) =>
      prepared(deps, run, 'a second', async (second) => {
        if (sharing) report(sharingStep(sharing))
        show('Starting the apps in both')
        for (const step of await tryApps(deps, [first, second], { setup, grantee: run.source, signal }))
          report(step)
        report(await checksStep(deps, run, first))
      }),
    )
  }
  const request = { label: 'Trying the setup', worktree: source, urgent: true, signal, onWait: show }
  const trial = deps.heavy.run(request, (place) =>
    tryBoth({ source, commit: base.tip, setup, place, signal, report, show }),
  )
  // A headless host stays to tidy up, even if the caller leaves.
  background.run(
    'Trying the setup',
    trial.catch(() => {}),
  )
  await trial
  return result()
}
