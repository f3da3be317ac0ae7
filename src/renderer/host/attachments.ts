import { SpinneyError } from '../../shared/errors.ts'
import { MAX_ATTACHMENT_BYTES } from '../../shared/limits.ts'
import { formatBytes } from '../../shared/text.ts'
import { desktop, on } from './client.ts'
import { HERE } from './places.ts'

function readBase64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,?/, ''))
    reader.onerror = () =>
      reject(
        new SpinneyError(
          'unreadable',
          `${file.name} cannot be read.`,
          'Only files can be sent, not folders.',
        ),
      )
    reader.readAsDataURL(file)
  })
}

/** A path at which an agent on that machine can read a dropped or pasted file. */
export async function attachmentPath(file: File, machine: string): Promise<string> {
  const path = desktop.inBrowser ? '' : desktop.pathOf(file)
  if (path && machine === HERE) return path
  if (file.size > MAX_ATTACHMENT_BYTES) {
    throw new SpinneyError(
      'too-large',
      `${file.name} is larger than ${formatBytes(MAX_ATTACHMENT_BYTES)}.`,
      machine === HERE && !desktop.inBrowser
        ? 'Save it to disk, then drop the file.'
        : `Send a smaller one, or copy it to ${machine || 'that machine'} with scp or rsync.`,
    )
  }
  return on(machine).call('attachments.save', { name: file.name, base64: await readBase64(file) })
}
