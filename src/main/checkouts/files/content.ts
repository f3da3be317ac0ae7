import { isUtf8 } from 'node:buffer'
import { extname } from 'node:path'
import { MAX_TEXT_FILE_BYTES } from '../../../shared/limits.ts'
import type { FileContent } from '../../../shared/methods/files.ts'

/** Two of these, as base64, still fit in one message. */
const MAX_IMAGE_BYTES = 15 * 1024 * 1024
const IMAGE_TYPES: Record<string, string> = {
  '.png': 'png',
  '.jpg': 'jpeg',
  '.jpeg': 'jpeg',
  '.gif': 'gif',
  '.webp': 'webp',
  '.avif': 'avif',
  '.bmp': 'bmp',
  '.ico': 'x-icon',
}

/** What to show of a file. `read` is not called for one that is too large. */
export async function contentOf(
  path: string,
  bytes: number,
  read: () => Promise<Buffer>,
): Promise<FileContent> {
  const image = IMAGE_TYPES[extname(path).toLowerCase()]
  if (bytes > (image ? MAX_IMAGE_BYTES : MAX_TEXT_FILE_BYTES)) return { kind: 'too-large', bytes }
  const data = await read()
  if (image) return { kind: 'image', bytes, dataUrl: `data:image/${image};base64,${data.toString('base64')}` }
  // Text in another encoding would be damaged by a save, so it is not offered for editing.
  return data.includes(0) || !isUtf8(data)
    ? { kind: 'binary', bytes }
    : { kind: 'text', text: data.toString() }
}
