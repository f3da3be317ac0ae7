import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js'
import { windows1252fromString } from '@exodus/bytes/single-byte.js'
import { utf16fromString } from '@exodus/bytes/utf16.js'
import { utf8fromString } from '@exodus/bytes/utf8.js'
import isUtf8 from 'isutf8'

/** For text with no byte-order mark. Detectors that go by statistics misread a short text with one accent. */
const unmarked = (bytes: Uint8Array): 'utf-8' | 'windows-1252' => (isUtf8(bytes) ? 'utf-8' : 'windows-1252')

/** Reads UTF-8, UTF-16 with a byte-order mark, and Windows-1252. The mark is dropped. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, unmarked(bytes))
}

/** `text` in the encoding of `original`, and with its byte-order mark. */
export function encodeLike(original: Uint8Array, text: string): Uint8Array {
  const mark = getBOMEncoding(original)
  const marked = mark ? `\ufeff${text}` : text
  switch (mark ?? unmarked(original)) {
    case 'utf-16le':
      return utf16fromString(marked, 'uint8-le')
    case 'utf-16be':
      return utf16fromString(marked, 'uint8-be')
    case 'windows-1252':
      return windows1252fromString(marked)
    case 'utf-8':
      return utf8fromString(marked)
  }
}
