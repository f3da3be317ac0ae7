// Times the conflict forecast where it is hardest: every worktree has uncommitted edits to one file.
import { execFile } from 'node:child_process'
import { EventEmitter, once } from 'node:events'
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { availableParallelism, loadavg, tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { parseArgs, promisify } from 'node:util'
import type { Call } from '../src/shared/contract.ts'
import { openLink } from '../src/sockets/link.ts'

const { values: options } = parseArgs({
  options: {
    worktrees: { type: 'string', default: '30' },
    files: { type: 'string', default: '2000' },
    runs: { type: 'string', default: '10' },
  },
})
const [size, files, runs] = [Number(options.worktrees), Number(options.files), Number(options.runs)]
const IDLE_MS = 10_000
const GIVE_UP_MS = 90_000

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'spinney-bench-')))
const [repository, home, trace] = [join(folder, 'shop'), join(folder, 'home'), join(folder, 'trace')]

async function git(cwd: string, ...args: string[]): Promise<string> {
  const identity = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.invalid']
  return (await promisify(execFile)('git', [...identity, ...args], { cwd })).stdout.trim()
}

/** Each worktree has a stretch of ten lines to itself. */
function shared(edits: Record<number, string> = {}): string {
  return Array.from(
    { length: size * 10 },
    (_line, index) => `${(index % 10 === 0 && edits[index / 10]) || `line ${index}`}\n`,
  ).join('')
}

/** What the host has had Git do since the last look, by Git's own trace. */
function gitCalls(): { all: number; merges: number } {
  const lines = readFileSync(trace, 'utf8')
    .split('\n')
    .filter((line) => line.includes('built-in: git'))
  writeFileSync(trace, '')
  return { all: lines.length, merges: lines.filter((line) => line.includes(' merge-tree ')).length }
}

async function makeRepository(): Promise<void> {
  for (let index = 0; index < files; index++) {
    mkdirSync(join(repository, `part-${index % 50}`), { recursive: true })
    writeFileSync(join(repository, `part-${index % 50}`, `${index}.txt`), `${index}\n`.repeat(50))
  }
  writeFileSync(join(repository, 'shared.txt'), shared())
  await git(repository, 'init', '-q')
  await git(repository, 'add', '-A')
  await git(repository, 'commit', '-qm', 'Start')
}

/** The plain way: commit each worktree's edits aside, and merge every pair. */
async function mergeEveryPair(paths: string[]): Promise<number> {
  const start = performance.now()
  const commits: string[] = []
  for (const path of paths) commits.push(await git(path, 'stash', 'create'))
  for (const [index, one] of commits.entries())
    for (const other of commits.slice(index + 1))
      await git(repository, 'merge-tree', '--write-tree', one, other).catch(() => '')
  return performance.now() - start
}

async function measure(call: Call): Promise<void> {
  const { id: projectId } = await call('projects.add', { path: repository })
  const paths: string[] = []
  for (let index = 0; index < size; index++) {
    const { path } = await call('creation.create', { projectId, branch: `work-${index}`, agent: 'none' })
    writeFileSync(join(path, 'shared.txt'), shared({ [index]: `work ${index}` }))
    paths.push(path)
  }

  // As the window does: listen, and ask again when told that the answer is stale.
  const answers = new EventEmitter()
  const onItem = (event: { type: string; topic?: string }): void => {
    if (event.topic === 'conflicts')
      call('conflicts.forecast', { projectId, fresh: false }).then(
        ({ pairs }) => answers.emit(`${pairs.length} pairs`),
        (error: unknown) => console.error(error),
      )
  }
  call('host.events', {}, { onItem }).catch(() => {})
  call('host.watch', {}).catch(() => {})
  const untilPairs = (pairs: number): Promise<unknown> =>
    once(answers, `${pairs} pairs`, { signal: AbortSignal.timeout(GIVE_UP_MS) }).catch(() => {
      throw new Error(`The forecast missed an edit: no answer with ${pairs} pairs in ${GIVE_UP_MS / 1000} s.`)
    })
  const untilQuiet = async (): Promise<number> => {
    await delay(1500)
    const { all, merges } = gitCalls()
    return all > 0 ? merges + (await untilQuiet()) : merges
  }
  await untilPairs(0)
  await untilQuiet()

  const [times, merges]: [number[], number[]] = [[], []]
  for (let run = 1; run <= runs; run++) {
    const clashes = run % 2 === 1
    const start = performance.now()
    writeFileSync(
      join(paths[0] ?? '', 'shared.txt'),
      shared({ 0: `edit ${run}`, 1: clashes ? 'a clash' : '' }),
    )
    await untilPairs(Number(clashes))
    times.push(performance.now() - start)
    merges.push(await untilQuiet())
  }
  await delay(IDLE_MS)
  const idle = gitCalls().all
  const baseline = await mergeEveryPair(paths)

  times.sort((a, b) => a - b)
  const seconds = (ms: number = NaN): string => `${(ms / 1000).toFixed(2)} s (${(ms / baseline).toFixed(2)})`
  console.log(
    `${size} worktrees of ${files} files, ${runs} edits, ${availableParallelism()} cores, load ${loadavg()[0]}.\n`,
  )
  console.log('| Measure | Result | Target |\n|---|---|---|')
  console.log(`| Baseline: merging every pair | ${seconds(baseline)} | |`)
  console.log(`| From an edit to its forecast, median | ${seconds(times[times.length >> 1])} | 2 s |`)
  console.log(`| The same, slowest | ${seconds(times.at(-1))} | 2 s |`)
  console.log(`| Merges for one edit, most | ${Math.max(...merges)} | ${size - 1} |`)
  console.log(`| Git processes in ${IDLE_MS / 1000} idle seconds | ${idle} | 0 |`)
}

try {
  await makeRepository()
  const cli = join(import.meta.dirname, '../bin/spinney.js')
  await promisify(execFile)(process.execPath, [cli, 'list'], {
    cwd: repository,
    env: { ...process.env, SPINNEY_HOME: home, GIT_TRACE: trace },
  })
  const link = await openLink(home, 'host')
  if (!link) throw new Error('The host did not start.')
  await measure(link.call as Call).finally(() =>
    link.call('host.stop', { all: true }).then(() => link.closed),
  )
} finally {
  rmSync(folder, { recursive: true, force: true })
}
