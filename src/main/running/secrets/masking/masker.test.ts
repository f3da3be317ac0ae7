import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Mask } from './masker.ts'

const KEY = 'sk_live_4f9Q/x+Zr7=Lm&2 ü<9?'
const PEM =
  '-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC\nq1xZ8TtPwWn0k3jHs7Lb5YcVdRe2UaGf\n-----END PRIVATE KEY-----'
const seeded = { seed: 7, numRuns: 300 }

function inPieces(mask: Mask, text: string | Buffer, cuts: number[]) {
  const bytes = Buffer.from(text)
  const places = [0, ...cuts.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b), bytes.length]
  const masker = mask.masker()
  const parts = places.slice(1).map((end, index) => masker.write(bytes.subarray(places[index], end)))
  return Buffer.concat([...parts, masker.end()]).toString()
}

const wrap = (text: string, width: number, joint: string) =>
  text.replace(new RegExp(`.{${width}}`, 'g'), `$&${joint}`)
const ENCODERS: Record<string, (value: string, lead: string) => string> = {
  plain: (value) => value,
  terminal: (value) => value.replaceAll('\n', '\r\n'),
  coloured: (value) => [...value].join('\x1b[01;31m\x1b[K\x1b(B'),
  title: (value) => `\x1b]0;${value}\x07`,
  afterEscape: (value) => `\x1b[${value}`,
  base64: (value, lead) => Buffer.from(`${lead}${value}${lead}`).toString('base64'),
  base64url: (value, lead) => Buffer.from(`${lead}${value}\n`).toString('base64url'),
  wrapped: (value, lead) => wrap(Buffer.from(lead + value).toString('base64'), 20, '\r\n  '),
  hex: (value) => Buffer.from(value).toString('hex'),
  spacedHex: (value) => wrap(Buffer.from(value).toString('hex').toUpperCase(), 2, ' '),
  url: (value) => encodeURIComponent(value),
  form: (value) => new URLSearchParams({ q: value }).toString(),
  json: (value) => JSON.stringify({ value }),
  asciiJson: (value) =>
    JSON.stringify(value).replace(/[^ -~]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`),
}

test('any value is hidden in any encoding, however the stream is split', async () => {
  const value = fc.oneof(fc.constantFrom(KEY, PEM), fc.stringMatching(/^[!-~é€]{24,60}$/))
  const lead = fc.stringMatching(/^[.,]{0,17}$/)
  await fc.assert(
    fc.property(value, lead, fc.array(fc.nat()), (secret, before, cuts) => {
      const mask = new Mask({ K: secret })
      for (const encode of Object.values(ENCODERS)) {
        const text = `«${encode(secret, before)}»`
        const output = inPieces(mask, text, cuts)
        expect(output).toBe(mask.text(text))
        expect(output).toMatch(/^«.*\[secret:K\].*»$/s)
        // All that is left is the encoding of what surrounded the value, and a character at each edge.
        expect(output.replace(/\s|\[secret:K\]/g, '').length).toBeLessThanOrEqual(
          encode('', before).length + 8,
        )
      }
    }),
    { ...seeded, numRuns: 100 },
  )
})

test('text with no value in it comes out unchanged', async () => {
  const mask = new Mask({ K: KEY, PEM })
  const text = fc
    .array(fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('sk_live_4f', '\x1b[0m', '\n', 'c2tf')))
    .map((parts) => `${parts.join('')}~`)
  await fc.assert(
    fc.property(
      text,
      fc.array(fc.nat()),
      (plain, cuts) => void expect(inPieces(mask, plain, cuts)).toBe(plain),
    ),
    seeded,
  )
})

test('a beginning is held until it is decided, and is hidden if the stream ends there', () => {
  for (let cut = 1; cut < KEY.length; cut++) {
    const masker = new Mask({ K: KEY }).masker()
    expect(masker.write(Buffer.from(`~ ${KEY.slice(0, cut)}`)).toString()).toBe('~ ')
    expect(masker.write(Buffer.from(`${KEY.slice(cut)} ~`)).toString()).toBe('[secret:K] ~')
  }
  expect(new Mask({ K: KEY }).text(`~ ${KEY.slice(0, 15)}`)).toBe('~ [secret:K]')
})

test('values that begin alike, overlap or touch are all hidden', () => {
  const mask = new Mask({ SHORT: 'abcdefgh12', LONG: 'abcdefgh12345678', TAIL: '5678zyxwvu' })
  const text = 'abcdefgh12345678 ~ abcdefgh12~ abcdefgh12345678zyxwvu abcdefgh12abcdefgh12~'
  const everyByte = [...text].map((_, index) => index)
  expect(inPieces(mask, text, everyByte)).toBe(
    '[secret:LONG] ~ [secret:SHORT]~ [secret:LONG] [secret:SHORT][secret:SHORT]~',
  )
})

test('one line of a multi-line key is hidden by itself', () => {
  expect(new Mask({ PEM }).text(`3: ${PEM.split('\n')[2]}~`)).toBe('3: [secret:PEM]~')
})

test('a finished line is shown whole, and endless blank lines are not held', () => {
  const mask = new Mask({ K: KEY })
  expect(
    mask
      .masker()
      .write(Buffer.from(`${KEY}\n`))
      .toString(),
  ).toBe('[secret:K]\n')
  expect(mask.masker().write(Buffer.from('ready in 2 s\r\n')).toString()).toBe('ready in 2 s\r\n')
  expect(mask.masker().write(Buffer.from(`sk_live${'\n'.repeat(10_000)}`)).length).toBe(10_007)
})
