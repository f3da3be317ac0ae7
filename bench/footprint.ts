// Start, memory and idle, against a bare Electron window.
import { spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync, readlinkSync, realpathSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout as delay } from 'node:timers/promises'
import { loadOf } from '../src/main/platform/system/process-load.ts'
import { listProcesses } from '../src/main/platform/system/process-table.ts'
import { treeOf } from '../src/main/platform/system/process-tree.ts'
import { median, report, reportRatio } from './report.ts'
import { ROOT, withScene, type Scene } from './scene.ts'

const ELECTRON = process.env.ELECTRON_EXEC_PATH ?? ''
const STARTS = 7
const SETTLE_MS = 20_000
const IDLE_MS = 60_000
/** The sketch of the last board; the column's rows with the cards' controls; then also the Git card's list of changes. */
const STAGES = [
  '#sketch, nav',
  'body:has([aria-label="Worktrees"] li) [aria-label="Git card"] button',
  '[aria-label="Git card"] li',
]

async function launch(
  scene: Scene,
  isApp: boolean,
): Promise<{ child: ChildProcess; milliseconds: number[] }> {
  const selectors = isApp ? STAGES : ['h1']
  const milliseconds: number[] = []
  const env = {
    ...scene.env,
    GIT_TRACE: join(scene.root, 'git-trace'),
    BENCH_SELECTORS: JSON.stringify(selectors),
    BENCH_ENTRY: isApp ? join(ROOT, 'out/main/index.js') : '',
  }
  const start = performance.now()
  const child = spawn(
    ELECTRON,
    [join(ROOT, 'bench/probe.js'), ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])],
    { env, stdio: ['ignore', 'pipe', 'ignore'] },
  )
  for await (const line of createInterface({ input: child.stdout, signal: AbortSignal.timeout(60_000) }))
    if (line === 'painted' && milliseconds.push(performance.now() - start) === selectors.length)
      return { child, milliseconds }
  child.kill('SIGKILL')
  throw new Error('The window did not paint.')
}

async function close(child: ChildProcess): Promise<void> {
  child.kill()
  await once(child, 'exit')
  await delay(500)
}

/** The app's processes and the terminal host, without the shells. */
async function ownLoad(child: ChildProcess): Promise<{ megabytes: number; cpuSeconds: number }> {
  const isElectron = (pid: number): boolean =>
    existsSync(`/proc/${pid}/exe`) && readlinkSync(`/proc/${pid}/exe`) === realpathSync(ELECTRON)
  const loads = [
    ...(await loadOf(treeOf(await listProcesses(), [child.pid ?? 0]).filter(isElectron))).values(),
  ]
  return {
    megabytes: loads.reduce((sum, { bytes }) => sum + bytes / 1e6, 0),
    cpuSeconds: loads.reduce((sum, { cpuSeconds }) => sum + cpuSeconds, 0),
  }
}

export async function reportIdle(scene: Scene, app: ChildProcess, measure: string): Promise<void> {
  const trace = join(scene.root, 'git-trace')
  const before = await ownLoad(app)
  rmSync(trace)
  await delay(IDLE_MS)
  const percent = (((await ownLoad(app)).cpuSeconds - before.cpuSeconds) / IDLE_MS) * 100_000
  const started = existsSync(trace) ? (readFileSync(trace, 'utf8').match(/built-in: git/g)?.length ?? 0) : 0
  report(
    measure,
    `${percent.toFixed(2)}% of a core, ${started} Git processes`,
    'Under 1%, none',
    percent < 1 && started === 0,
  )
}

export function benchFootprint(): Promise<void> {
  return withScene(async (scene) => {
    await scene.growTo(20)
    await scene.call('views.save', { key: `open:${scene.projectId}`, value: scene.worktrees[0]!.id })
    await scene.stopHost()

    const times = { bare: [] as number[][], app: [] as number[][] }
    // The first start of each fills its caches, and does not count.
    for (let round = 0; round <= STARTS; round++) {
      for (const kind of ['bare', 'app'] as const) {
        const { child, milliseconds } = await launch(scene, kind === 'app')
        if (round > 0) times[kind].push(milliseconds)
        await delay(round === 0 ? 2000 : 500)
        await close(child)
      }
    }
    const stage = (all: number[][], index: number): number => median(all.map((one) => one[index] ?? NaN))
    reportRatio(
      'Start to the first paint of the last board',
      stage(times.app, 0),
      stage(times.bare, 0),
      'ms',
      1.3,
    )
    reportRatio('Start to a usable board, 20 worktrees', stage(times.app, 1), stage(times.bare, 0), 'ms', 1.5)
    reportRatio(
      'The same, until the Git card lists its changes',
      stage(times.app, 2),
      stage(times.bare, 0),
      'ms',
      1.5,
    )

    const bare = await launch(scene, false)
    await delay(SETTLE_MS)
    const baseline = await ownLoad(bare.child)
    await close(bare.child)

    const { child } = await launch(scene, true)
    for (const worktree of scene.worktrees.slice(0, 10))
      await scene.openShell(worktree, 'git log --stat | cat')
    await delay(SETTLE_MS)
    const before = await ownLoad(child)
    reportRatio('Memory, 20 worktrees and 10 terminals', before.megabytes, baseline.megabytes, 'MB', 1.7)

    await scene.growTo(100)
    await delay(SETTLE_MS)
    await reportIdle(scene, child, 'Idle for a minute, 100 worktrees and 10 terminals')
    await close(child)
  })
}
