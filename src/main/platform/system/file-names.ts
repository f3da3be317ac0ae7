// A file's name is bytes, and need not be UTF-8. In a string, each high byte of such a name stands as a lone
// surrogate, U+DC80 to U+DCFF, which no real text has. So the name finds its way back to Git and to the disk.
import { isUtf8 } from 'node:buffer'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'

const ESCAPE = 0xdc00
const ESCAPED_BYTE = /([\udc80-\udcff])/u

function nameFrom(latin1: string): string {
  const bytes = Buffer.from(latin1, 'latin1')
  if (isUtf8(bytes)) return bytes.toString()
  return latin1.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(ESCAPE + byte.charCodeAt(0)))
}

/** Paths, with whatever ASCII stands between them. */
export function decodeNames(bytes: Buffer): string {
  return isUtf8(bytes) ? bytes.toString() : bytes.toString('latin1').replace(/[^/\0]+/g, nameFrom)
}

export function encodeNames(text: string): Buffer {
  const parts = text.split(ESCAPED_BYTE)
  return Buffer.concat(
    parts.map((part, index) =>
      index % 2 === 1 ? Buffer.of(part.charCodeAt(0) - ESCAPE) : Buffer.from(part),
    ),
  )
}

/** A path in the form that the file system takes. */
export function onDisk(...parts: string[]): string | Buffer {
  const path = join(...parts)
  return ESCAPED_BYTE.test(path) ? encodeNames(path) : path
}

export function readFolder(...parts: string[]): { name: string; isFolder: boolean }[] {
  return readdirSync(onDisk(...parts), { withFileTypes: true, encoding: 'buffer' }).map((entry) => ({
    name: decodeNames(entry.name),
    isFolder: entry.isDirectory(),
  }))
}
