import { expect, test } from 'vitest'
import { toAddress } from './address.ts'

test.each([
  ['localhost:18400/orders', 'http://localhost:18400/orders'],
  [' 127.0.0.1:3000 ', 'http://127.0.0.1:3000/'],
  ['example.test:8443/a?b', 'https://example.test:8443/a?b'],
  ['http://example.test', 'http://example.test/'],
  ['/cart', 'http://localhost:18400/cart'],
])('%s opens %s', (typed, address) => {
  expect(toAddress(typed, 'http://localhost:18400/orders')).toBe(address)
})

test.each(['file:///notes.txt', 'javascript:alert(1)', 'data:text/html,hi', ''])(
  '“%s” is refused',
  (typed) => {
    expect(() => toAddress(typed, undefined)).toThrow('not a web address')
  },
)
