import { expect, test } from 'vitest'
import { windowsIn } from './range.ts'

test('a range is cut into whole windows', () => {
  expect(windowsIn(' 5000 - 5298 ')).toEqual([5000, 5100])
  expect(windowsIn('65436–65535')).toEqual([65_436])
  for (const unset of [undefined, '']) expect(windowsIn(unset).at(-1)).toBe(32_600)
})

test.each(['5000', '5000-5098', '6000-5000', '80-500', '65000-70000', 'low-high'])(
  '%s is refused',
  (range) => {
    expect(() => windowsIn(range)).toThrow(`SPINNEY_PORT_RANGE is "${range}"`)
  },
)
