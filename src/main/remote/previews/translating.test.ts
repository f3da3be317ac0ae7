import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { translate, translateBody } from './translating.ts'

const MOVES = new Map([
  [3000, 41234],
  [80, 3000],
])

test('only the addresses of moved ports change, each once', () => {
  expect(
    translate('//localhost:3000/a //127.0.0.1:80 localhost%3A3000 localhost:30001 example.com:3000', MOVES),
  ).toBe('//localhost:41234/a //127.0.0.1:3000 localhost%3A41234 localhost:30001 example.com:3000')
})

test('a body comes out the same wherever its chunks end', async () => {
  const piece = fc.constantFrom('localhost:', '[::1]:', '3000', '80', '1', ' é ', '/', 'x'.repeat(17))
  const property = fc.asyncProperty(
    fc.array(piece, { maxLength: 30 }),
    fc.integer({ min: 1, max: 40 }),
    async (pieces, size) => {
      const bytes = Buffer.from(pieces.join(''))
      async function* chunks() {
        for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size)
      }
      const translated = Buffer.concat(await Array.fromAsync(translateBody(chunks(), MOVES)))
      expect(String(translated)).toBe(translate(String(bytes), MOVES))
    },
  )
  await fc.assert(property, { seed: 20, numRuns: 500 })
})
