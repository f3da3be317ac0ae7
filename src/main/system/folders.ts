import { Worker } from 'node:worker_threads'
import pLimit from 'p-limit'
import { programPath } from './programs.ts'

export interface FolderJob {
  action: 'delete'
  path: string
}

/** More at once would only fight over the disk. */
const limit = pLimit(2)

function inWorker<Result>(job: FolderJob): Promise<Result> {
  return limit(
    () =>
      new Promise<Result>((resolve, reject) => {
        new Worker(programPath('folder-worker'), { workerData: job })
          .once('message', resolve)
          .once('error', reject)
      }),
  )
}

/** Deletes off the main thread, without following links. A path that is not there is no error. */
export function deleteFolder(path: string): Promise<void> {
  return inWorker({ action: 'delete', path })
}
