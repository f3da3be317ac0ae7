import { parse } from 'dotenv'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { looksSecret, parseDotenv, withoutEntries, withValues } from './dotenv.ts'

const FILE = String.raw`# Payments
export STRIPE_KEY = sk_test_abc#def   # a comment
EMPTY=
ONLY_COMMENT= # none
QUOTED="two\nlines \"and\" # more" # why
SINGLE='kept\n$HOME'
PEM="-----BEGIN PRIVATE KEY-----
abc=
-----END PRIVATE KEY-----"

  URL=postgres://app:hunter2hunter2@db/shop
COLOUR=#fff
FOLDER="C:\temp"
NAME=Größe 修正
PORT=3000`
const VALUES = {
  STRIPE_KEY: 'sk_test_abc',
  EMPTY: '',
  ONLY_COMMENT: '',
  QUOTED: 'two\nlines \\"and\\" # more',
  SINGLE: 'kept\\n$HOME',
  PEM: '-----BEGIN PRIVATE KEY-----\nabc=\n-----END PRIVATE KEY-----',
  URL: 'postgres://app:hunter2hunter2@db/shop',
  COLOUR: '',
  FOLDER: 'C:\\temp',
  NAME: 'Größe 修正',
  PORT: '3000',
}
const valuesOf = (text: string) =>
  Object.fromEntries(parseDotenv('.env', text).map(({ name, value }) => [name, value]))

test.each([
  ['as written', FILE],
  ['with CRLF and a byte-order mark', `\ufeff${FILE.replaceAll('\n', '\r\n')}\r\n`],
  ['with CR', FILE.replaceAll('\n', '\r')],
])('reads and cuts a file %s', (_how, text) => {
  expect(valuesOf(text)).toEqual(VALUES)
  const keys = parseDotenv('.env', text).filter(looksSecret)
  expect(keys.map(({ name }) => name)).toEqual(['STRIPE_KEY', 'PEM', 'URL'])
  const cut = withoutEntries(text, keys)
  expect(valuesOf(cut)).toEqual({ ...VALUES, STRIPE_KEY: undefined, PEM: undefined, URL: undefined })
  expect(cut).not.toMatch(/abc|hunter/)
  expect(cut.slice(0, 11)).toBe(text.slice(0, 11))
})

test('every file that it accepts has the values that dotenv finds in the whole', async () => {
  const value = fc.string({ unit: fc.constantFrom(...'an #"\'`\\=\n'), maxLength: 6 })
  await fc.assert(
    fc.property(value, value, (first, second) => {
      const text = `A=${first}\nB=${second}\n`
      let values
      try {
        values = valuesOf(text)
      } catch (error) {
        return void expect(error).toMatchObject({ code: 'dotenv-invalid' })
      }
      expect(values).toEqual(parse(text))
    }),
    { seed: 1, numRuns: 5000 },
  )
})

test('names the line of what it cannot read, and never its text', () => {
  expect(() => parseDotenv('.env', 'A=1\nB="open\nC=3')).toThrow(
    /^\.env, line 2: this is not NAME=value, or a quote is not closed\.$/,
  )
  expect(() => parseDotenv('.env', 'A=1\r\n\r\nsk_stray')).toThrow('line 3')
})

test('knows a value that a loader would fill in', () => {
  expect(
    parseDotenv('.env', 'A=${B}/x\nB="${C}"\nC=\'${D}\'\nD=pa$$word').map(({ expands }) => expands),
  ).toEqual([true, true, false, false])
})

test('a written value reads back through dotenv or is refused, and no other line changes', async () => {
  const value = fc.string({ unit: fc.constantFrom(...'a 1#$"\'`\\=&{}é'), maxLength: 8 })
  const name = fc.constantFrom(...Object.keys(VALUES), 'NEW')
  await fc.assert(
    fc.property(name, value, fc.constantFrom('\n', '\r\n'), (name, value, lineEnd) => {
      const text = FILE.replaceAll('\n', lineEnd)
      const entries = parseDotenv('.env', text)
      let written
      try {
        written = withValues(text, entries, new Map([[name, value]]))
      } catch (error) {
        expect(value).toMatch(/'|\\$/)
        return void expect(error).toMatchObject({ code: 'dotenv-invalid' })
      }
      expect(parse(written)).toEqual({ ...VALUES, [name]: value })
      expect(valuesOf(written)).toEqual(parse(written))
      const { valueStart = text.length, valueEnd = text.length } =
        entries.find((entry) => entry.name === name) ?? {}
      expect([written.startsWith(text.slice(0, valueStart)), written.endsWith(text.slice(valueEnd))]).toEqual(
        [true, true],
      )
    }),
    { seed: 1, numRuns: 500 },
  )
})
