import { expect, onTestFinished, test, vi } from 'vitest'
import { Signal } from './signal.ts'

test('a listener that throws harms neither the teller nor the others, and its fault is not lost', () => {
  vi.useFakeTimers({ toFake: ['queueMicrotask'] })
  onTestFinished(() => void vi.useRealTimers())
  const signal = new Signal<string>()
  const heard: string[] = []
  signal.on(() => {
    throw new Error('Broken')
  })
  signal.on((value) => heard.push(value))
  signal.emit('news')
  expect(heard).toEqual(['news'])
  expect(() => vi.runAllTicks()).toThrow('Broken')
})
