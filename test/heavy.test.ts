// The machine's one queue for checks, setups, landings and `spinney heavy`.
import { spawn } from 'node:child_process'
import { expect, onTestFinished, test } from 'vitest'
import { createGate, startChecked } from './support/checked-project.ts'
import { CLI } from './support/spinney.ts'

const SPINNEY = `${process.execPath} ${CLI}`

async function startWithOnePlace(...input: Parameters<typeof startChecked>) {
  const project = await startChecked(...input)
  await project.spinney.json('heavy', '--cap', '1')
  const load = async () => {
    const { running, waiting } = await project.call('heavy.list', {})
    return [running, waiting].map((jobs) => jobs.map(({ label }) => label.split(' ')[0]))
  }
  return { ...project, load }
}

test('commands, checks, setups and landings take turns, and a holder that is killed frees its place', async () => {
  const gate = createGate()
  const { spinney, create, load, runs } = await startWithOnePlace(
    [],
    { '.gitignore': 'made\n' },
    { setup: ['touch made'] },
  )
  ;(await create('one')).commit({ 'b.txt': 'b' })
  const holder = spawn(process.execPath, [CLI, 'heavy', '--', 'sh', '-c', gate.command], {
    env: spinney.env,
    cwd: spinney.cwd,
  })
  onTestFinished(gate.open)
  await gate.isReached()

  const queued: Promise<unknown>[] = []
  const commands = [
    ['check', 'one'],
    ['new', 'two', '--agent', 'none'],
    ['land', 'one'],
    ['heavy', '--', 'sh', '-c', 'echo out; exit 7'],
  ]
  for (const [index, command] of commands.entries()) {
    queued.push(spinney.run(command))
    await expect.poll(async () => (await load())[1].length).toBe(index + 1)
  }
  expect([await load(), runs()]).toEqual([[['sh'], ['Checks', 'Setup', 'Landing', 'sh']], 0])
  holder.kill('SIGKILL')
  expect(await Promise.all(queued)).toMatchObject([
    { code: 0 },
    { code: 0 },
    { code: 0 },
    {
      code: 7,
      stdout: 'out\n',
      stderr: expect.stringContaining('Waiting for a free place: 1 job running, 3 ahead'),
    },
  ])
  await expect.poll(load).toEqual([[], []])
})

test('no nested call waits for its own caller', async () => {
  const nested = `spinney heavy -- env -u SPINNEY_HEAVY spinney heavy -- true`
  const { spinney, create } = await startWithOnePlace([nested], {}, { setup: [nested] })
  ;(await create('one')).commit({ 'b.txt': 'b' })
  const inner = `${SPINNEY} heavy -- true && ${SPINNEY} check one && ${SPINNEY} new two --agent none && ${SPINNEY} land one`
  expect(await spinney.run(['heavy', '--', 'sh', '-c', inner])).toMatchObject({ code: 0 })
})

test('a command keeps its place under the next host, and bad input changes nothing', async () => {
  const gate = createGate()
  const { spinney, load } = await startWithOnePlace([])
  const holder = spinney.run(['heavy', '--', 'sh', '-c', gate.command])
  await gate.isReached()
  await spinney.killHost()
  await expect.poll(load).toEqual([['sh'], []])
  gate.open()
  expect((await holder).code).toBe(0)

  for (const cap of ['0', '-1', '1.5', 'many'])
    expect((await spinney.run(['heavy', '--cap', cap])).code).toBe(2)
  expect((await spinney.run(['heavy', '--', 'no-such-program'])).code).toBe(127)
  expect(await spinney.json('heavy')).toMatchObject({ cap: 1, automatic: false, running: [] })
  expect((await spinney.json('heavy', '--cap', 'auto')).automatic).toBe(true)
})
