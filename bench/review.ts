// What checks cost beyond their commands, and how the Review page feels.
import { execFile } from 'node:child_process'
import { setTimeout as delay } from 'node:timers/promises'
import { promisify } from 'node:util'
import { Checkout } from '../test/support/repository.ts'
import { CLI } from '../test/support/spinney.ts'
import { reportIdle } from './footprint.ts'
import { median, report, reportRatio, timed } from './report.ts'
import { withScene, type Scene } from './scene.ts'
import { afterKey, inWindow, startTalkers, switchTime } from './window.ts'

const run = promisify(execFile)
const CHECKS = ['sleep 0.2', 'sleep 0.3']
const ROUNDS = 15

async function addChecks({ call, projectId }: Scene, checks: string[]): Promise<void> {
  const draft = { include: [], setup: [], run: [], cleanup: [], checks, env: {} }
  await call('setup.save', { projectId, draft, where: 'local' })
}

export function benchCheck(): Promise<void> {
  return withScene(async (scene) => {
    await scene.growTo(20)
    await addChecks(scene, CHECKS)
    const { id: worktreeId, path } = scene.worktrees[0]!
    const options = { env: scene.env, cwd: path }
    const ways = {
      bare: () => run('bash', ['-c', CHECKS.join(' && ')], options),
      call: () => scene.call('evidence.check', { worktreeId }),
      command: () => run(process.execPath, [CLI, 'check'], options),
    }
    const times = { bare: [] as number[], call: [] as number[], command: [] as number[] }
    for (let round = 0; round < ROUNDS; round++) {
      for (const way of ['bare', 'call', 'command'] as const) {
        // A tree is tested only once.
        new Checkout(path).write({ 'src/edit.ts': `export const edit = '${round} ${way}'\n` })
        times[way].push(await timed(ways[way]))
      }
    }
    const bare = median(times.bare)
    const measures = { call: 'A check from the button or the tool', command: '`spinney check`' }
    for (const way of ['call', 'command'] as const) {
      const own = median(times[way])
      const result = `${(own - bare).toFixed(0)} ms more (${(own / bare).toFixed(2)} × of ${bare.toFixed(0)} ms)`
      report(`${measures[way]}, against its commands alone`, result, '300 ms more', own - bare <= 300)
    }
  })
}

export function benchReview(): Promise<void> {
  return withScene(async (scene) => {
    const { call } = scene
    await scene.growTo(32)
    await addChecks(scene, ['true'])
    await startTalkers(scene)
    await call('agents.register', { name: 'quick', command: ['sh', '-c', 'echo Done.'] })
    for (const { id: worktreeId } of [scene.worktrees[0]!, ...scene.worktrees.slice(3)]) {
      await call('agents.start', { worktreeId, agent: 'quick', task: 'Finish' })
      await call('agents.wait', { worktreeId, timeoutSeconds: 60 })
      await call('evidence.check', { worktreeId })
    }
    await inWindow(scene, async (page, app) => {
      const switching = await switchTime(scene, page)
      const rows = '^(?=.*To review30)(?=.*task-0.*Checks passed)'
      // The check's own line, and the diff's list of files.
      const whole = `${rows}(?=.*Passed ·)(?=.*task-\\d+\\.ts)`
      const times = { rows: [] as number[], whole: [] as number[], next: [] as number[] }
      for (let round = 0; round < 2 * ROUNDS; round++) {
        const [kind, pattern] = round % 2 === 0 ? (['whole', whole] as const) : (['rows', rows] as const)
        times[kind].push(
          await afterKey(
            page,
            'Control+Shift+KeyR',
            'main > div:has([aria-label="To review"])',
            pattern,
            true,
          ),
        )
        await delay(400)
        await page.keyboard.press('Control+Shift+KeyW')
        await delay(400)
      }
      await page.keyboard.press('Control+Shift+KeyR')
      for (let index = 3; index < 3 + ROUNDS; index++) {
        await delay(600)
        const pattern = `^(?=.*Passed ·)(?=.*task-${index}\\.ts)`
        times.next.push(await afterKey(page, 'ArrowDown', 'main article', pattern, true))
      }
      reportRatio(
        'Review with 30 worktrees, against a switch of boards',
        median(times.rows),
        switching,
        'ms',
        1,
      )
      reportRatio(
        'The same, with the first one’s evidence and files',
        median(times.whole),
        switching,
        'ms',
        1,
      )
      report('The first time after the start', `${times.whole[0]?.toFixed(0)} ms`, 'None', null)
      report('To the next worktree in Review', `${median(times.next).toFixed(0)} ms`, 'None', null)
      await delay(20_000)
      await reportIdle(scene, app, 'Idle for a minute with Review open')
    })
  })
}
