import { expect, test } from 'vitest'
import { decodeText, encodeLike } from './decode-text.ts'

const WINDOWS_1252 = { é: 0xe9, ü: 0xfc, ß: 0xdf, Å: 0xc5, ÿ: 0xff, œ: 0x9c, '€': 0x80, '’': 0x92 }
const ENCODERS = {
  'UTF-8': (text: string) => Buffer.from(text),
  'UTF-8 with a mark': (text: string) => Buffer.from(`\ufeff${text}`),
  'UTF-16 LE': (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'UTF-16 BE': (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  'Windows-1252': (text: string) =>
    Buffer.from([...text].map((one) => WINDOWS_1252[one] ?? one.charCodeAt(0))),
}
const TEXTS = Object.keys(WINDOWS_1252)
  .flatMap((one) => [one, `caf${one}`, `# Plan ${one}\r\n`, `<meta charset="koi8-r"> ${one}`])
  .concat('', 'a', 'echo \x1b[1m ~{ab~}')

test.each(Object.entries(ENCODERS))('%s is read and written back, however short', (_name, encode) => {
  for (const text of TEXTS) {
    expect(decodeText(encode(text))).toBe(text)
    expect(Buffer.from(encodeLike(encode(text), text))).toEqual(encode(text))
  }
})
