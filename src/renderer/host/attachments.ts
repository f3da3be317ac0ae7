import { SpinneyError } from '../../shared/errors.ts'
import { MAX_ATTACHMENT_BYTES } from '../../shared/limits.ts'
import { formatBytes } from '../../shared/text.ts'
import { call, desktop } from './client.ts'

function readBase64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,?/, ''))
    reader.onerror = () => reject(reader.error)
    reader.readAsDataURL(file)
  })
}

/** A path at which an agent can read a dropped or pasted file. */
export async function attachmentPath(file: File): Promise<string> {
  const path = desktop.pathOf(file)
  if (path) return path
  if (file.size > MAX_ATTACHMENT_BYTES) {
    throw new SpinneyError(
      'too-large',
      `${file.name} is larger than ${formatBytes(MAX_ATTACHMENT_BYTES)}.`,
      'Save it to disk, then drop the file.',
    )
  }
  return call('attachments.save', { name: file.name, base64: await readBase64(file) })
}
