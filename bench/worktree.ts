// Times `spinney new` against `git worktree add` plus `cp -a --reflink=auto`; see docs/performance.md.
import { execFile } from 'node:child_process'
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { availableParallelism, loadavg, tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { parseArgs, promisify } from 'node:util'
import { ensurePrograms } from '../scripts/system-packages.js'
import type { Call } from '../src/shared/contract.ts'
import { openLink } from '../src/sockets/link.ts'
import { CAN_MOUNT, withMount, type FileSystem } from './loop-mount.ts'
import { median } from './report.ts'

const ROOT = join(import.meta.dirname, '..')
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    files: { type: 'string', default: '60000' },
    first: { type: 'boolean', default: false },
    uncached: { type: 'boolean', default: false },
    'disk-to-disk': { type: 'boolean', default: false },
    runs: { type: 'string', default: '5' },
    'under-kb': { type: 'string', default: '4096' },
  },
})
const [wantedFiles, runs] = [Number(options.files), Number(options.runs)]

async function run(cwd: string, [program = '', ...args]: string[], env = process.env): Promise<string> {
  return (await promisify(execFile)(program, args, { cwd, env, maxBuffer: 1e9 })).stdout
}

/** Fills `node_modules` with this project's own packages, repeated until it has enough files. */
async function makePackages(path: string): Promise<string> {
  const source = join(ROOT, 'node_modules')
  // Whole runtimes and native binaries would make it a test of a few huge files.
  const listing = await run(source, [
    'find',
    '.',
    '!',
    '-type',
    'd',
    '-size',
    `-${options['under-kb']}k`,
    '-print0',
  ])
  const files = listing.split('\0').slice(0, -1)
  for (let done = 0; done < wantedFiles; done += files.length) {
    const target = join(path, 'node_modules', `set-${done}`)
    mkdirSync(target, { recursive: true })
    writeFileSync(`${path}.list`, files.slice(0, wantedFiles - done).join('\0'))
    await run(source, ['sh', '-c', 'tar -c --null -T "$1" | tar -x -C "$2"', 'sh', `${path}.list`, target])
  }
  return (await run(path, ['du', '-sh', '--apparent-size', 'node_modules'])).split('\t')[0] ?? ''
}

async function makeRepository(path: string): Promise<void> {
  writeFileSync(join(path, '.gitignore'), 'node_modules/\n')
  mkdirSync(join(path, '.spinney'))
  writeFileSync(join(path, '.spinney/worktree.json'), '{"include": ["node_modules"]}')
  await run(path, ['git', 'init', '-q'])
  await run(path, ['git', 'add', '-A'])
  await run(path, [
    'git',
    '-c',
    'user.name=Bench',
    '-c',
    'user.email=bench@example.invalid',
    'commit',
    '-m',
    'Start',
  ])
}

/** Takes the packages out of the page cache, and the file system's image too, which holds them once more. */
async function evict(repository: string): Promise<void> {
  const images = readdirSync(scratch).filter((name) => name.endsWith('.img'))
  await run(scratch, ['sync', '-f', '.'])
  await run(scratch, ['vmtouch', '-qe', '-m', '1000G', join(repository, 'node_modules'), ...images])
}

interface Host {
  call: Call
  create: (name: string) => Promise<unknown>
  idle: () => Promise<void>
}

async function withHost(
  repository: string,
  home: string,
  work: (host: Host) => Promise<void>,
): Promise<void> {
  const spinney = (...args: string[]): Promise<string> =>
    run(repository, [process.execPath, join(ROOT, 'bin/spinney.js'), ...args], {
      ...process.env,
      SPINNEY_HOME: home,
    })
  await spinney('list')
  // The open link keeps the host running, as the app's window would.
  const link = await openLink(home, 'host')
  if (!link) throw new Error('The host did not start.')
  const call = link.call as Call
  try {
    await work({
      call,
      create: (name) => spinney('new', name, '--agent', 'none'),
      idle: async () => {
        while ((await call('host.status', {})).running.length > 0) await delay(50)
      },
    })
  } finally {
    await call('host.stop', { all: true })
    await link.closed
  }
}

async function copyPlainly(repository: string, worktree: string): Promise<void> {
  await run(repository, ['git', 'worktree', 'add', worktree])
  await run(repository, ['cp', '-a', '--reflink=auto', 'node_modules', worktree])
}

/** In seconds, from a quiet host and a disk with nothing left to write. */
async function timed(
  host: Host,
  repository: string,
  work: () => Promise<unknown>,
  isOnDisk = options['disk-to-disk'],
): Promise<number> {
  await host.idle()
  await run(repository, ['sync', '-f', '.'])
  if (isOnDisk) await evict(repository)
  const start = performance.now()
  await work()
  if (isOnDisk) await run(repository, ['sync', '-f', '.'])
  return (performance.now() - start) / 1000
}

function against(baseline: number[], times: number[]): string {
  return `${median(times).toFixed(2)} s (${(median(times) / median(baseline)).toFixed(2)})`
}

/** One project and one host make worktree after worktree. */
async function measureRepeated(name: string, folder: string): Promise<void> {
  const repository = join(folder, 'shop')
  const size = await makePackages(repository)
  await makeRepository(repository)
  await withHost(repository, join(folder, 'home'), async (host) => {
    const [baseline, cold, spare]: [number[], number[], number[]] = [[], [], []]
    for (let round = 0; round < runs; round++) {
      const plain = join(folder, `plain-${round}`)
      baseline.push(await timed(host, repository, () => copyPlainly(repository, plain)))
      await host.call('settings.update', { warmSpare: true })
      cold.push(await timed(host, repository, () => host.create(`cold-${round}`)))
      spare.push(await timed(host, repository, () => host.create(`spare-${round}`), false))
      await host.call('settings.update', { warmSpare: false })
    }
    const { pid } = await host.call('host.status', {})
    const peak = Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1])
    console.log(
      `| ${name} | ${size} | ${median(baseline).toFixed(2)} s | ${against(baseline, cold)} | ${against(baseline, spare)} | ${Math.round(peak / 1000)} MB | ${loadavg()[0]} |`,
    )
  })
}

/** Each round has a new repository, data folder and host. Only the packages move on from round to round. */
async function measureFirst(name: string, folder: string): Promise<void> {
  let packages = join(folder, 'packages')
  const size = await makePackages(packages)
  const [baseline, first]: [number[], number[]] = [[], []]
  for (let round = 0; round < runs; round++) {
    const place = join(folder, `round-${round}`)
    const repository = join(place, 'shop')
    mkdirSync(repository, { recursive: true })
    renameSync(join(packages, 'node_modules'), join(repository, 'node_modules'))
    packages = repository
    await makeRepository(repository)
    await withHost(repository, join(place, 'home'), async (host) => {
      const turns = [
        { times: baseline, work: () => copyPlainly(repository, join(place, 'plain')) },
        { times: first, work: () => host.create('first') },
      ]
      for (const { times, work } of round % 2 === 0 ? turns : turns.toReversed()) {
        await host.idle()
        // Left to chance, whichever goes first would fetch the packages for the other.
        await (options.uncached ? evict(repository) : run(repository, ['vmtouch', '-qt', 'node_modules']))
        times.push(await timed(host, repository, work))
      }
      // Stopping now would delete a half-made spare, which would keep the disk busy in the next round.
      await host.idle()
    })
  }
  const rounds = first.map((time, round) => `${time.toFixed(1)}/${baseline[round]?.toFixed(1)}`).join(' ')
  console.log(
    `| ${name} | ${size} | ${median(baseline).toFixed(2)} s | ${against(baseline, first)} | ${rounds} | ${loadavg()[0]} |`,
  )
}

const kinds = positionals.length > 0 ? positionals : options.first ? ['tmpdir'] : ['ext4', 'btrfs', 'xfs']
const [measure, columns] = options.first
  ? [measureFirst, ['First worktree', 'Each round, and its baseline']]
  : [measureRepeated, ['Cold', 'With a spare', 'Host’s peak memory']]
if (!CAN_MOUNT && kinds.some((kind) => kind !== 'tmpdir'))
  throw new Error('This benchmark mounts file systems, so it needs root on Linux.')
if (options['disk-to-disk'] || options.first) ensurePrograms({ vmtouch: 'vmtouch' })
console.log(
  `${wantedFiles} files, median of ${runs}, ${availableParallelism()} cores. Targets: cold 0.75, spare 0.15.\n`,
)
const heads = ['File system', 'Size', 'Baseline', ...columns, 'Load']
console.log(`| ${heads.join(' | ')} |\n|${'---|'.repeat(heads.length)}`)
const scratch = mkdtempSync(join(tmpdir(), 'spinney-bench-'))
try {
  const bytes = 2 ** 32 + wantedFiles * 16_384 * (3 * runs + 3)
  for (const kind of kinds)
    await (kind === 'tmpdir'
      ? measure(kind, scratch)
      : withMount(kind as FileSystem, scratch, bytes, (folder) => measure(kind, folder)))
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
