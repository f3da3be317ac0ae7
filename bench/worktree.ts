// Times `spinney new` against `git worktree add` plus `cp -a --reflink=auto`; see docs/performance.md.
import { execFile } from 'node:child_process'
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { availableParallelism, loadavg, tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { parseArgs, promisify } from 'node:util'
import { ensurePrograms } from '../scripts/system-packages.js'
import type { Call } from '../src/shared/contract.ts'
import { socketPath } from '../src/sockets/data-folder.ts'
import { openLink } from '../src/sockets/link.ts'
import { CAN_MOUNT, withMount, type FileSystem } from './loop-mount.ts'
import { median } from './report.ts'

const ROOT = join(import.meta.dirname, '..')
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    files: { type: 'string', default: '60000' },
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
async function makeRepository(path: string): Promise<string> {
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
  return (await run(path, ['du', '-sh', '--apparent-size', 'node_modules'])).split('\t')[0] ?? ''
}

/** Takes the packages out of the page cache, and the file system's image too, which holds them once more. */
async function evict(repository: string): Promise<void> {
  const images = readdirSync(scratch).filter((name) => name.endsWith('.img'))
  await run(scratch, ['sync', '-f', '.'])
  await run(scratch, ['vmtouch', '-qe', '-m', '1000G', join(repository, 'node_modules'), ...images])
}

async function measure(name: string, folder: string): Promise<void> {
  const [repository, home] = [join(folder, 'shop'), join(folder, 'home')]
  const size = await makeRepository(repository)
  const spinney = (...args: string[]): Promise<string> =>
    run(repository, [process.execPath, join(ROOT, 'bin/spinney.js'), ...args], {
      ...process.env,
      SPINNEY_HOME: home,
    })
  await spinney('list')
  // The open link keeps the host running, as the app's window would.
  const link = await openLink(socketPath(home, 'host'))
  if (!link) throw new Error('The host did not start.')
  const call = link.call as Call
  const times = { baseline: [] as number[], cold: [] as number[], spare: [] as number[] }
  const timed = async (kind: keyof typeof times, work: () => Promise<unknown>): Promise<void> => {
    while ((await call('host.status', {})).running.length > 0) await delay(50)
    await run(folder, ['sync', '-f', '.'])
    const isOnDisk = options['disk-to-disk'] && kind !== 'spare'
    if (isOnDisk) await evict(repository)
    const start = performance.now()
    await work()
    if (isOnDisk) await run(folder, ['sync', '-f', '.'])
    times[kind].push((performance.now() - start) / 1000)
  }
  try {
    for (let round = 0; round < runs; round++) {
      const plain = join(folder, `plain-${round}`)
      await timed('baseline', async () => {
        await run(repository, ['git', 'worktree', 'add', plain])
        await run(repository, ['cp', '-a', '--reflink=auto', 'node_modules', plain])
      })
      await call('settings.update', { warmSpare: true })
      await timed('cold', () => spinney('new', `cold-${round}`, '--agent', 'none'))
      await timed('spare', () => spinney('new', `spare-${round}`, '--agent', 'none'))
      await call('settings.update', { warmSpare: false })
    }
    const { pid } = await call('host.status', {})
    const peak = Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1])
    const baseline = median(times.baseline)
    const cells = [times.cold, times.spare]
      .map(median)
      .map((time) => `${time.toFixed(2)} s (${(time / baseline).toFixed(2)})`)
    console.log(
      `| ${name} | ${size} | ${baseline.toFixed(2)} s | ${cells.join(' | ')} | ${Math.round(peak / 1000)} MB | ${loadavg()[0]} |`,
    )
  } finally {
    await call('host.stop', { all: true })
    await link.closed
  }
}

if (!CAN_MOUNT) throw new Error('This benchmark mounts file systems, so it needs root on Linux.')
if (options['disk-to-disk']) ensurePrograms({ vmtouch: 'vmtouch' })
console.log(
  `${wantedFiles} files, median of ${runs}, ${availableParallelism()} cores. Targets: cold 0.75, spare 0.15.\n`,
)
console.log('| File system | Size | Baseline | Cold | With a spare | Host’s peak memory | Load |')
console.log('|---|---|---|---|---|---|---|')
const scratch = mkdtempSync(join(tmpdir(), 'spinney-bench-'))
try {
  const bytes = 2 ** 32 + wantedFiles * 16_384 * (3 * runs + 3)
  for (const kind of positionals.length > 0 ? positionals : ['ext4', 'btrfs', 'xfs'])
    await (kind === 'tmpdir'
      ? measure(kind, scratch)
      : withMount(kind as FileSystem, scratch, bytes, (folder) => measure(kind, folder)))
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
