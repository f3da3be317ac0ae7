import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import type { TerminalOutput } from '../../src/shared/methods/terminals.ts'
import { pairDevice } from '../support/device.ts'
import { startReceiver } from '../support/receiver.ts'
import { CAN_MAKE_MACHINES } from '../support/remote-machine.ts'
import { callsTo, startMachine, startRemoteProject } from '../support/remote-project.ts'

const GATED = {
  '.spinney/worktree.json': JSON.stringify({
    checks: ['echo >> ~/runs; until [ -e ~/go ]; do sleep 0.05; done'],
  }),
}
const read = (path: string) => (existsSync(path) ? readFileSync(path, 'utf8') : '')

describe.runIf(CAN_MAKE_MACHINES)('a link that breaks', () => {
  test('a landing goes on without it, lands once, and is in the inbox afterwards', async () => {
    const { box, spinney, call, create, becomes } = await startRemoteProject(GATED)
    const { path } = await create('csv')
    box.sh(`cd ${path}; echo a > a.txt; git add -A; git commit -qm CSV`)
    const landing = spinney.run(['--json', '--on', 'box', 'land', 'csv', '--squash'])
    await expect.poll(() => read(join(box.home, 'runs'))).toBe('\n')
    box.wire.cut()
    await becomes('offline')
    box.sh('touch go')
    await expect.poll(() => box.sh('git -C depot rev-list --count main')).toBe('2')
    box.wire.mend()

    const { code, stdout, stderr } = await landing
    expect([code, stderr]).toEqual([0, expect.stringContaining('The link to box is down')])
    expect(JSON.parse(stdout)).toMatchObject([
      { result: 'landed', commit: box.sh('git -C depot rev-parse main') },
    ])
    expect([box.sh('git -C depot rev-list --count main'), read(join(box.home, 'runs'))]).toEqual(['2', '\n'])
    await expect.poll(() => call('inbox.list', {})).toMatchObject([{ kind: 'news', title: 'csv landed' }])

    await box.reboot()
    await expect.poll(() => call('inbox.list', {}).catch(() => [])).toMatchObject([{ title: 'csv landed' }])
  })

  test('what is asked there meanwhile reaches the phone afterwards, which can answer it', async () => {
    const { box, spinney, create, startAgent, becomes } = await startRemoteProject()
    const webhook = await startReceiver()
    onTestFinished(webhook.close)
    await spinney.call('serving.start', { port: 0 })
    await spinney.call('notifications.setWebhook', { url: webhook.url })
    const { id } = await create('csv')
    await startAgent(
      id,
      'until [ -e ~/go ]; do sleep 0.05; done; touch ~/asking; spinney remove csv; echo $? > ~/outcome',
    )
    box.wire.cut()
    await becomes('offline')
    box.sh('touch go')
    await expect.poll(() => existsSync(join(box.home, 'asking'))).toBe(true)
    box.wire.mend()

    const questions = () => webhook.json().filter(({ needsUser }) => needsUser)
    await expect.poll(questions).toMatchObject([{ title: 'csv needs you' }])
    const phone = await pairDevice(spinney.call)
    const input = { id: questions()[0].itemId, choice: 'deny' }
    await phone.call('machines.call', { machine: 'box', method: 'inbox.answer', input })
    await expect.poll(() => read(join(box.home, 'outcome'))).toBe('1\n')
    expect((await spinney.json('--on', 'box', 'serve')).error.code).toBe('cannot-serve')
    expect(questions()).toHaveLength(1)
  })

  test('what is typed across cuts arrives once and in order, and the screen comes back', async () => {
    const { box, call, create, startAgent } = await startRemoteProject()
    const worktree = await create('csv')
    const { terminalId } = await startAgent(worktree.id, 'cat > typed')
    const outputs: TerminalOutput[] = []
    call('terminals.attach', { terminalId }, { onItem: (output) => outputs.push(output) }).catch(() => {})
    await expect.poll(() => outputs.length).toBeGreaterThan(0)
    box.wire.roundTripMs = 30
    const words = Array.from({ length: 90 }, (_word, index) => `word${index}\n`)
    const writes: Promise<unknown>[] = []
    for (const [index, data] of words.entries()) {
      writes.push(call('terminals.write', { terminalId, data }))
      // Some of those before it have not arrived yet, and some have with no answer yet.
      await new Promise((resolve) => setTimeout(resolve, 4))
      if (index % 30 !== 20) continue
      box.wire.cut()
      box.wire.mend()
      if (index < 60) await Promise.all(writes)
    }
    await Promise.all(writes)
    await expect.poll(() => read(join(worktree.path, 'typed'))).toBe(words.join(''))
    const shown = () =>
      outputs
        .slice(outputs.findLastIndex(({ type }) => type === 'screen'))
        .map((output) => output.data)
        .join('')
    await expect.poll(shown).toMatch(/word0\s.*word89/s)
  })

  test('a frozen one is noticed, delays no other machine, and repeats nothing when it thaws', async () => {
    const { box, spinney, call, create, machine, becomes, projectId } = await startRemoteProject()
    const other = await startMachine({ name: 'other' })
    await spinney.call('machines.add', { name: 'other', destination: 'other', sshConfig: other.sshConfig })
    const { id: worktreeId } = await create('csv')
    const notes = () => box.spinney('-C depot note list').map(({ text }) => text)
    const main = (await call('worktrees.list', { projectId })).find(({ id }) => id !== worktreeId)!

    box.wire.freeze('answers')
    const unanswered = call('notes.add', { worktreeId: main.id, text: 'done, but not answered' })
    await expect.poll(notes).toHaveLength(1)
    box.wire.freeze()
    const undelivered = call('notes.add', { worktreeId: main.id, text: 'held up on its way' })
    const cancelled = new AbortController()
    const withdrawn = call(
      'notes.add',
      { worktreeId: main.id, text: 'cancelled' },
      { signal: cancelled.signal },
    )
    expect(await callsTo(spinney, 'other')('projects.list', {})).toEqual([])
    await becomes('offline')
    expect(await machine()).toMatchObject({ heardAt: expect.any(Number), projects: [{ id: projectId }] })
    cancelled.abort()
    await expect(withdrawn).rejects.toMatchObject({ code: 'cancelled' })

    box.wire.mend()
    const answers = await Promise.all([unanswered, undelivered])
    const kept = await call('notes.all', { projectId })
    for (const { id, text } of answers)
      expect(kept.filter((note) => note.text === text)).toMatchObject([{ id }])
  })

  test('if the host there ends before it answers, the call is not made again, and it says so', async () => {
    const { box, call, create } = await startRemoteProject()
    const { id: worktreeId } = await create('csv')
    const { pid } = await call('host.status', {})
    box.wire.freeze('answers')
    const adding = call('notes.add', { worktreeId, text: 'once' })
    await expect.poll(() => box.spinney('-C depot note list')).toHaveLength(1)
    box.sh(`kill -9 ${pid}`)
    box.wire.cut()
    box.wire.mend()
    await expect(adding).rejects.toMatchObject({
      code: 'host-lost',
      message: expect.stringContaining('may or may not'),
    })
    expect(await call('notes.list', { worktreeId })).toHaveLength(1)
  })

  test('a viewer that takes its time skips ahead, and holds no agent up', async () => {
    const { call, create, startAgent } = await startRemoteProject()
    const worktree = await create('csv')
    const { terminalId } = await startAgent(
      worktree.id,
      'read go; seq 300000; echo the end; touch finished; read stay',
    )
    let viewerId = 0
    let [unacknowledged, drawn] = [0, '']
    const onItem = (output: TerminalOutput) => {
      if (output.type === 'screen') [viewerId, drawn] = [output.viewerId, output.data]
      else if (output.type === 'data')
        [unacknowledged, drawn] = [unacknowledged + output.data.length, drawn + output.data]
    }
    call('terminals.attach', { terminalId, scrollback: 0 }, { onItem }).catch(() => {})
    await expect.poll(() => viewerId).not.toBe(0)
    await call('terminals.write', { terminalId, data: '\r' })
    // A viewer here that acknowledged so little, so often, would hold the program up for good.
    const trickle = async () => {
      await call('terminals.acknowledge', { terminalId, viewerId, chars: 1 })
      return existsSync(join(worktree.path, 'finished'))
    }
    await expect.poll(trickle).toBe(true)
    await call('terminals.acknowledge', { terminalId, viewerId, chars: unacknowledged })
    await expect.poll(() => drawn).toContain('the end')
  })
})
