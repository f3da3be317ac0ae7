import { expect, onTestFinished, test, vi } from 'vitest'
import { commandPrompt } from './adapters/permissions.ts'
import { TerminalPrompt } from './terminal-prompt.ts'

function follow() {
  const terminal = new TerminalPrompt()
  onTestFinished(() => terminal.clear())
  const released: string[] = []
  async function tell(command: string, hungUp = new AbortController().signal) {
    void terminal.tell(commandPrompt(command), command, hungUp).then(() => released.push(command))
    await Promise.resolve()
  }
  async function show(dialog: boolean) {
    terminal.onScreen(dialog)
    await Promise.resolve()
    return terminal.prompt?.detail
  }
  return { terminal, released, tell, show }
}

test('two requests at once each get their own dialog', async () => {
  const { released, tell, show } = follow()
  await tell('ls')
  await tell('rm -r src')
  expect([await show(false), await show(true), released]).toEqual([undefined, 'ls', ['ls']])
  expect([await show(false), await show(true)]).toEqual([undefined, 'rm -r src'])
})

test('a dialog that was there first, or that follows a key, is not taken for a request', async () => {
  const { terminal, released, tell, show } = follow()
  await show(true)
  await tell('ls')
  expect([await show(true), [...released]]).toEqual([undefined, []])
  await show(false)
  expect(await show(true)).toBe('ls')
  terminal.onKey()
  expect(await show(true)).toBeUndefined()
})

test('a request that was decided without a dialog lends its words to no other', async () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const { terminal, tell, show } = follow()
  await tell('ls')
  terminal.onAnswered('ls')
  expect(await show(true)).toBeUndefined()
  await show(false)

  await tell('pwd')
  await tell('rm -r src')
  vi.advanceTimersByTime(10_000)
  // The first one's dialog may only have been slow.
  expect(await show(true)).toBeUndefined()
})

test('a request whose program has stopped waiting describes no dialog', async () => {
  const { tell, show } = follow()
  const hungUp = new AbortController()
  await show(true)
  await tell('ls', hungUp.signal)
  hungUp.abort()
  await show(false)
  expect(await show(true)).toBeUndefined()
})
