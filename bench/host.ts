// The host and the terminal host, with no window.
import { execFile } from 'node:child_process'
import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { promisify } from 'node:util'
import { ensurePrograms } from '../scripts/system-packages.js'
import { loadOf } from '../src/main/platform/system/process-load.ts'
import { listProcesses } from '../src/main/platform/system/process-table.ts'
import { treeOf } from '../src/main/platform/system/process-tree.ts'
import { CLI } from '../test/support/spinney.ts'
import { median, report, reportRatio, timed } from './report.ts'
import { withScene, type Scene } from './scene.ts'

const run = promisify(execFile)
/** Long enough for idle workers to leave, and for the garbage collector to give memory back. */
const SETTLE_MS = 70_000

async function hostPids({ call }: Scene): Promise<number[]> {
  const { pid } = await call('host.status', {})
  return [
    pid,
    ...(await listProcesses())
      .filter(({ parent, name }) => parent === pid && name !== 'git')
      .map((child) => child.pid),
  ]
}

async function megabytesOf(pids: number[]): Promise<number> {
  return [...(await loadOf(pids)).values()].reduce((sum, { bytes }) => sum + bytes / 1e6, 0)
}

export function benchList(): Promise<void> {
  return withScene(async (scene) => {
    await scene.growTo(20)
    const options = { env: scene.env, cwd: scene.repository.path }
    const ways = {
      bare: ['-e', '0'],
      list: [CLI, 'list', '--json'],
      brief: [CLI, 'list', '--json', '--brief'],
    }
    const times = { bare: [] as number[], list: [] as number[], brief: [] as number[] }
    for (let round = 0; round < 31; round++)
      for (const way of ['bare', 'list', 'brief'] as const)
        times[way].push(await timed(() => run(process.execPath, ways[way], options)))
    const bare = median(times.bare)
    reportRatio('`spinney list` with a running host, against `node -e 0`', median(times.list), bare, 'ms', 3)
    report('The same, when every worktree has changed', `${times.list[0]?.toFixed(0)} ms`, 'None', null)
    reportRatio('`spinney list --brief`', median(times.brief), bare, 'ms', 3)
  })
}

export function benchThroughput(): Promise<void> {
  ensurePrograms({ tmux: 'tmux' })
  return withScene(async (scene) => {
    await scene.growTo(1)
    const [file, socket, done] = ['output', 'tmux', 'done'].map((name) => join(scene.root, name)) as [
      string,
      string,
      string,
    ]
    const line = (index: number): string =>
      `\x1b[32m✓\x1b[0m src/part-${index % 10}/module-${index}.test.ts > keeps the total of an order \x1b[2m${index % 90}ms\x1b[0m\n`
    writeFileSync(
      file,
      Buffer.alloc(100_000_000, Array.from({ length: 1000 }, (_, index) => line(index)).join('')),
    )
    await run('mkfifo', [done])
    const command = `cat ${file}; echo > ${done}`
    const finished = (): Promise<unknown> => run('cat', [done])
    const [own, tmux] = [[] as number[], [] as number[]]
    let peak = 0
    for (let round = 0; round < 3; round++) {
      tmux.push(
        await timed(() =>
          run(
            'tmux',
            ['-S', socket + round, '-f', '/dev/null', 'new-session', '-d', '-x', '120', '-y', '32', command],
            { env: scene.env },
          ).then(finished),
        ),
      )
      const id = await scene.openShell(scene.worktrees[0]!)
      const terminalHost = (await hostPids(scene)).slice(1)
      const sampling = setInterval(
        () =>
          void megabytesOf(terminalHost).then((now) => {
            peak = Math.max(peak, now)
          }),
        500,
      )
      own.push(
        await timed(() =>
          scene.call('terminals.write', { terminalId: id, data: `${command}\r` }).then(finished),
        ),
      )
      clearInterval(sampling)
      await scene.call('terminals.close', { terminalId: id })
    }
    reportRatio(
      `100 MB through a terminal with no viewer, against tmux (peak memory ${peak.toFixed(0)} MB)`,
      median(own) / 1000,
      median(tmux) / 1000,
      's',
      1.5,
    )
  })
}

export function benchLeaks(): Promise<void> {
  return withScene(async (scene) => {
    const { call } = scene
    await scene.growTo(1)
    // As with a window open, every worktree is watched.
    void call('host.watch', {}).catch(() => {})
    let made = 0
    async function churn(
      worktrees: number,
    ): Promise<{ descriptors: number; processes: number; megabytes: number }> {
      for (let round = 0; round < worktrees; round++) {
        const worktree = await call('creation.create', {
          projectId: scene.projectId,
          branch: `churn-${made++}`,
          agent: 'none',
        })
        const shells = await Promise.all(
          Array.from({ length: 5 }, () => scene.openShell(worktree, 'seq 2000')),
        )
        await call('review.summary', { worktreeId: worktree.id })
        await Promise.all(shells.map((id) => call('terminals.close', { terminalId: id })))
        await call('cleanup.remove', { worktreeId: worktree.id })
      }
      await delay(SETTLE_MS)
      const pids = await hostPids(scene)
      return {
        descriptors: pids.reduce((sum, pid) => sum + readdirSync(`/proc/${pid}/fd`).length, 0),
        processes: treeOf(await listProcesses(), pids).length,
        megabytes: Math.round(await megabytesOf(pids)),
      }
    }
    // A few first, so that all the code has been loaded and run.
    const before = await churn(5)
    const after = await churn(100)
    report(
      '500 terminals and 100 worktrees made and closed',
      `Descriptors ${before.descriptors} → ${after.descriptors}, processes ${before.processes} → ${after.processes}, memory ${before.megabytes} → ${after.megabytes} MB`,
      'As before (memory within 10%)',
      after.descriptors <= before.descriptors &&
        after.processes <= before.processes &&
        after.megabytes <= before.megabytes * 1.1,
    )
  })
}
