// A task that is too long for a command line, and the files that go with it.
import { createReadStream } from 'node:fs'
import { basename } from 'node:path'
import { hasCode, messageOf, SpinneyError } from '../shared/errors.ts'
import { MAX_ATTACHMENT_BYTES, MAX_TASK_FILE_BYTES } from '../shared/limits.ts'
import { readAtMost } from '../shared/read-at-most.ts'
import type { Context } from './context.ts'

/** A stream, since the file may be a pipe, or have no end. */
function readFile(context: Context, file: string, maxBytes: number): Promise<Uint8Array | null> {
  const path = context.resolveHere(file)
  return readAtMost(createReadStream(path), maxBytes).catch((error: unknown) => {
    if (hasCode(error, 'ENOENT', 'ENOTDIR'))
      throw new SpinneyError('file-not-found', `There is no file ${path}.`, 'Check its path.')
    if (hasCode(error, 'EISDIR'))
      throw new SpinneyError('invalid-input', `${path} is a folder.`, 'Name a file.')
    throw new SpinneyError(
      'unreadable',
      `${path} cannot be read: ${messageOf(error)}.`,
      'Check who may read it.',
    )
  })
}

/** `-` is standard input. */
export async function readTaskFile(context: Context, file: string): Promise<string> {
  const piped = file === '-'
  const bytes = await (piped
    ? readAtMost(process.stdin, MAX_TASK_FILE_BYTES)
    : readFile(context, file, MAX_TASK_FILE_BYTES))
  // Loaded on first use, since it would slow every start.
  const { taskFrom } = await import('../shared/task-text.ts')
  return taskFrom(bytes, piped ? 'The task' : file)
}

/**
 * Reads them all, and returns how to hand them to the host, which answers with the paths of its copies. An agent
 * gets a copy since its task may wait in the queue for longer than the file lasts.
 */
export async function readAttachments(context: Context, files: string[]): Promise<() => Promise<string[]>> {
  const read: { name: string; base64: string }[] = []
  for (const file of files) {
    const bytes = await readFile(context, file, MAX_ATTACHMENT_BYTES)
    if (!bytes)
      throw new SpinneyError(
        'too-large',
        `${file} is larger than the limit of ${MAX_ATTACHMENT_BYTES / 1024 ** 2} MiB.`,
        'Name its path in the task instead.',
      )
    read.push({ name: basename(file), base64: Buffer.from(bytes).toString('base64') })
  }
  return () => Promise.all(read.map((attachment) => context.call('attachments.save', attachment)))
}
