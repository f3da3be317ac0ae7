// Another machine behind a real sshd, with 80 ms of round trip added on the wire.
import { execFile } from 'node:child_process'
import { setTimeout as delay } from 'node:timers/promises'
import { promisify } from 'node:util'
import type { Page } from '@playwright/test'
import { spawn } from 'node-pty'
import type { Call } from '../src/shared/contract.ts'
import type { TerminalOutput } from '../src/shared/methods/terminals.ts'
import type { Worktree } from '../src/shared/methods/worktrees.ts'
import { RemoteMachine } from '../test/support/remote-machine.ts'
import { CLI } from '../test/support/spinney.ts'
import { median, report, reportRatio, timed } from './report.ts'
import { withScene, type Scene } from './scene.ts'
import { afterKey, echoTimes, inWindow } from './window.ts'

const ROUND_TRIP_MS = 80
const TERMINALS = 10
const LAST_WITH_SHORTCUT = 8
const KEYS = 100
const RECONNECTS = 7
const IDLE_SECONDS = 60

interface Far {
  box: RemoteMachine
  call: Call
  worktrees: Worktree[]
}

async function echoInTerminal({ env }: Scene, [program = '', ...args]: string[]): Promise<number> {
  const terminal = spawn(program, args, { env })
  let onEcho = (): void => {}
  terminal.onData((data) => data.includes('q') && onEcho())
  await delay(4000)
  const times: number[] = []
  for (let key = 0; key < KEYS; key++) {
    const echoed = new Promise<void>((resolve) => {
      onEcho = resolve
    })
    times.push(await timed(() => (terminal.write('q'), echoed)))
    await delay(25 + (key % 17))
  }
  terminal.kill()
  return median(times)
}

async function setUp(scene: Scene, box: RemoteMachine): Promise<Far> {
  await scene.call('machines.add', { name: 'box', destination: 'box', sshConfig: box.sshConfig })
  const call = ((method, input, options) =>
    scene.call('machines.call', { machine: 'box', method, input }, options as never)) as Call
  const { id: projectId } = await call('projects.add', { path: box.repository() })
  await call('agents.register', {
    name: 'talker',
    command: ['sh', '-c', 'seq 300; echo "In ${PWD##*/};"; exec cat'],
  })
  await call('settings.update', { maxAgents: TERMINALS })
  const worktrees: Worktree[] = []
  for (let index = 0; index < TERMINALS; index++) {
    const worktree = await call('creation.create', { projectId, branch: `task-${index}`, agent: 'talker' })
    box.write(`${worktree.path}/task-${index}.ts`, 'export {}\n')
    worktrees.push(worktree)
  }
  await scene.call('views.save', { key: 'project', value: projectId })
  return { box, call, worktrees }
}

async function benchReconnecting({ box, call }: Far): Promise<void> {
  const leaving = new AbortController()
  let [screens, onAll] = [0, (): void => {}]
  const onItem = ({ type }: TerminalOutput): unknown =>
    type === 'screen' && ++screens === TERMINALS && onAll()
  for (const { terminalId } of await call('agents.list', {}))
    call(
      'terminals.attach',
      { terminalId: terminalId!, scrollback: 40 },
      { signal: leaving.signal, onItem },
    ).catch(() => {})
  const [own, plain]: [number[], number[]] = [[], []]
  for (let round = 0; round < RECONNECTS; round++) {
    plain.push(await timed(() => promisify(execFile)('ssh', ['-F', box.sshConfig, 'box', 'true'])))
    await delay(3000)
    screens = 0
    const back = new Promise<void>((resolve) => {
      onAll = resolve
    })
    box.wire.cut()
    box.wire.mend()
    own.push(await timed(() => back))
  }
  leaving.abort()
  reportRatio(
    `Reconnecting with ${TERMINALS} terminals, against a plain \`ssh\` login`,
    median(own),
    median(plain),
    'ms',
    2,
  )
}

/** Each board is opened for the first time, in turn with and without the delay. */
async function benchOpening(page: Page, { box }: Far): Promise<void> {
  const [delayed, direct]: [number[], number[]] = [[], []]
  for (let index = 0; index <= LAST_WITH_SHORTCUT; index++) {
    const isDelayed = index % 2 === 0
    box.wire.roundTripMs = isDelayed ? ROUND_TRIP_MS : 0
    const shown = `^(?=.*task-${index}\\.ts)(?=.*In task-${index};)`
    const time = await afterKey(
      page,
      `Control+Shift+Digit${index + 1}`,
      'main > [aria-hidden="false"]',
      shown,
      true,
    )
    // The first also loads the terminal's code.
    if (index > 0) (isDelayed ? delayed : direct).push(time)
    await delay(1500)
  }
  const trips = median(delayed) / ROUND_TRIP_MS
  const result = `${trips.toFixed(1)} (${median(delayed).toFixed(0)} ms; ${median(direct).toFixed(0)} ms with no delay)`
  report('Opening a board for the first time, in round trips', result, '4', trips <= 4)
}

async function benchInWindow(page: Page, far: Far, plainEcho: number): Promise<void> {
  const { box } = far
  await benchOpening(page, far)
  await page.keyboard.press('Control+Shift+KeyT')
  await page
    .getByRole('region', { name: 'Terminal card' })
    .getByText(`task-${LAST_WITH_SHORTCUT} $`)
    .waitFor()
  reportRatio(
    'Key echo in the window, against plain `ssh`',
    median(await echoTimes(page)),
    plainEcho,
    'ms',
    1.2,
  )

  await delay(5000)
  const before = box.wire.bytes
  await delay(IDLE_SECONDS * 1000)
  const rate = (box.wire.bytes - before) / IDLE_SECONDS
  report(
    'Idle on the wire, with that board open',
    `${rate.toFixed(0)} bytes a second`,
    'Under 1,000',
    rate < 1000,
  )
}

export function benchRemote(): Promise<void> {
  return withScene(async (scene) => {
    const box = await RemoteMachine.start()
    try {
      const far = await setUp(scene, box)
      box.wire.roundTripMs = ROUND_TRIP_MS
      const plainEcho = await echoInTerminal(scene, ['ssh', '-F', box.sshConfig, '-t', 'box', 'cat'])
      const attach = [process.execPath, CLI, '--on', 'box', 'attach', `task-${TERMINALS - 1}`]
      reportRatio(
        'Key echo in `attach`, against plain `ssh`',
        await echoInTerminal(scene, attach),
        plainEcho,
        'ms',
        1.2,
      )
      await benchReconnecting(far)
      await inWindow(scene, (page) => benchInWindow(page, far, plainEcho))
    } finally {
      await box.stop()
    }
  })
}
