// Times `spinney new` and `run` until the first page is served, with the proposed setup, against doing the same by
// hand; see docs/performance.md.
import { exec, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { parseArgs, promisify } from 'node:util'
import { installerSettings, nodeTools } from '../scripts/project-tools.js'
import type { Call } from '../src/shared/contract.ts'
import { openLink } from '../src/sockets/link.ts'
import { median, reportRatio, timed } from './report.ts'

const CLI = join(import.meta.dirname, '../bin/spinney.js')
const SCAFFOLD =
  'create-better-t-stack create shop --frontend tanstack-router --backend hono --runtime node --database none --orm none --api trpc --auth none --payments none --addons none --examples none --db-setup none --web-deploy none --server-deploy none --no-install --no-git --disable-analytics'
const MANAGERS = {
  npm: { frozen: 'npm ci --prefer-offline --no-audit --no-fund', start: 'npm run dev --', target: 0.5 },
  pnpm: { frozen: 'pnpm install --frozen-lockfile --prefer-offline', start: 'pnpm run dev', target: 1.2 },
}
const BASELINE_PORT = 9750
const PAGE_LIMIT_MS = 120_000

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '5' } },
})
const scratch = mkdtempSync(join(tmpdir(), 'spinney-bench-'))
// Under another name, since Spinney takes a `node_modules/.bin` on the PATH for npm's own addition.
symlinkSync(nodeTools(), join(scratch, 'tools'))
const env = {
  ...process.env,
  ...installerSettings(),
  PATH: [join(scratch, 'tools'), process.env.PATH].join(delimiter),
  SPINNEY_HOME: join(scratch, 'home'),
}

async function sh(cwd: string, script: string): Promise<string> {
  return (await promisify(exec)(script, { cwd, env, maxBuffer: 1e8 })).stdout.trim()
}

async function firstPage(url: string): Promise<void> {
  for (const end = Date.now() + PAGE_LIMIT_MS; Date.now() < end; await delay(20))
    if ((await fetch(url).catch(() => null))?.ok) return
  throw new Error(`${url} served no page.`)
}

/** What a folder takes beyond the files that it shares with another, in MB. */
async function ownDisk(folder: string, sharedWith: string): Promise<number> {
  const lines = (await sh(scratch, `du -sk "${sharedWith}" "${folder}"`)).split('\n')
  return parseInt(lines[1] ?? '', 10) / 1000
}

/** `npm ci` refuses a lockfile that names another system's optional package which the registry did not serve. */
function forgetUnservedPackages(lockfile: string): void {
  const lock = JSON.parse(readFileSync(lockfile, 'utf8')) as {
    packages: Record<string, { version?: string; optionalDependencies?: Record<string, string> }>
  }
  const served = Object.entries(lock.packages).filter(([, entry]) => entry.version)
  const isServed = (name: string): boolean => served.some(([path]) => path.endsWith(`node_modules/${name}`))
  for (const entry of Object.values(lock.packages))
    entry.optionalDependencies &&= Object.fromEntries(
      Object.entries(entry.optionalDependencies).filter(([name]) => isServed(name)),
    )
  writeFileSync(lockfile, `${JSON.stringify(lock, null, 2)}\n`)
}

async function measure(manager: keyof typeof MANAGERS): Promise<void> {
  const { frozen, start, target } = MANAGERS[manager]
  const parent = mkdtempSync(join(scratch, manager))
  const repository = join(parent, 'shop')
  const spinney = (args: string): Promise<string> => sh(repository, `"${process.execPath}" "${CLI}" ${args}`)
  await sh(parent, `${SCAFFOLD} --package-manager ${manager} </dev/null`)
  await sh(repository, `${manager} install`)
  if (manager === 'npm') forgetUnservedPackages(join(repository, 'package-lock.json'))
  await sh(
    repository,
    'git init -q && git add -A && git -c user.name=Bench -c user.email=bench@example.invalid commit -qm Start',
  )
  await spinney('setup propose --save')
  // The open link keeps the host running, as the app's window would.
  const link = await openLink(env.SPINNEY_HOME, 'host')
  if (!link) throw new Error('The host did not start.')
  const call = link.call as Call
  const settle = async (): Promise<void> => {
    while ((await call('host.status', {})).running.length > 0) await delay(50)
    await sh(scratch, 'sync -f .')
  }
  const times = { baseline: [] as number[], cold: [] as number[], spare: [] as number[] }
  const disk = { baseline: 0, own: 0 }

  async function byHand(round: number): Promise<void> {
    const folder = join(parent, `plain-${round}`)
    await settle()
    let server: ReturnType<typeof spawn> | undefined
    try {
      const time = await timed(async () => {
        await sh(
          repository,
          `git worktree add -q "${folder}" && cp apps/web/.env "${folder}/apps/web" && cp apps/server/.env "${folder}/apps/server"`,
        )
        await sh(folder, frozen)
        server = spawn(`exec ${start} --port ${BASELINE_PORT} --strictPort`, {
          cwd: join(folder, 'apps/web'),
          env,
          shell: true,
          detached: true,
          stdio: 'ignore',
        })
        await firstPage(`http://localhost:${BASELINE_PORT}/`)
      })
      times.baseline.push(time)
    } finally {
      if (server?.pid && process.kill(-server.pid, 'SIGKILL')) await once(server, 'exit')
    }
    disk.baseline = await ownDisk(folder, repository)
  }

  async function bySpinney(kind: 'cold' | 'spare', round: number): Promise<void> {
    const branch = `${kind}-${round}`
    await settle()
    let path = ''
    const time = await timed(async () => {
      path = await spinney(`new ${branch} --agent none`)
      const [web] = JSON.parse(await spinney(`run ${branch} web --json`)) as { url: string }[]
      await firstPage(web?.url ?? '')
    })
    times[kind].push(time)
    await spinney(`stop ${branch}`)
    disk.own = await ownDisk(path, repository)
  }

  try {
    for (let round = 0; round < Number(options.runs); round++) {
      await byHand(round)
      await call('settings.update', { warmSpare: true })
      await bySpinney('cold', round)
      // pnpm's proposal copies no folder, and so has no spare.
      if (manager === 'npm') await bySpinney('spare', round)
      await call('settings.update', { warmSpare: false })
    }
  } finally {
    await call('host.stop', { all: true })
    await link.closed
  }
  const seconds = (kind: keyof typeof times): number => median(times[kind]) / 1000
  reportRatio(`${manager}, with no spare`, seconds('cold'), seconds('baseline'), 's', target)
  if (manager === 'npm')
    reportRatio('npm, with a warm spare', seconds('spare'), seconds('baseline'), 's', target)
  else reportRatio('pnpm, disk', disk.own, disk.baseline, 'MB', 1.2)
}

try {
  for (const manager of positionals.length > 0 ? positionals : Object.keys(MANAGERS))
    await measure(manager as keyof typeof MANAGERS)
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
