import { decodeText } from './decode-text.ts'
import { SpinneyError } from './errors.ts'
import { MAX_TASK_BYTES } from './limits.ts'
import { count, plainText } from './text.ts'

/** The task in a file that a person wrote, the same however it was saved. Null stands for too many bytes to read. */
export function taskFrom(bytes: Uint8Array | null, what: string): string {
  const refuse = (why: string, hint: string): SpinneyError =>
    new SpinneyError('invalid-input', `${what} ${why}.`, hint)
  const decoded = bytes ? decodeText(bytes) : ''
  const task = plainText(decoded).trim()
  if (!bytes || new TextEncoder().encode(task).length > MAX_TASK_BYTES)
    throw refuse(
      `is longer than the limit of ${count(MAX_TASK_BYTES, 'byte')}`,
      'Shorten it, and attach the rest as a file.',
    )
  if (decoded.includes('\0'))
    throw refuse(
      'has NUL bytes, so it is binary data, or UTF-16 without a byte-order mark',
      'Save it as UTF-8, then try again.',
    )
  if (!task) throw refuse('is empty', 'Write what the agent should do.')
  return task
}
