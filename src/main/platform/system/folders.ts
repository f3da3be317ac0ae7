import { Worker } from 'node:worker_threads'
import pLimit from 'p-limit'
import type { FolderJobs } from './folder-jobs.ts'
import { programPath } from './programs.ts'

/** More at once would only fight over the disk. Someone waits for a quick job, so it never queues behind a bulk one. */
const lanes = { bulk: pLimit(2), quick: pLimit(4) }

/** Runs one of `folder-jobs.ts` off the main thread. */
export function folderJob<Name extends keyof FolderJobs>(
  name: Name,
  ...args: Parameters<FolderJobs[Name]>
): Promise<ReturnType<FolderJobs[Name]>> {
  return lanes[name === 'deleteAll' || name === 'measure' ? 'bulk' : 'quick'](
    () =>
      new Promise<ReturnType<FolderJobs[Name]>>((resolve, reject) => {
        new Worker(programPath('folder-worker'), { workerData: { name, args } })
          .once('message', resolve)
          .once('error', reject)
      }),
  )
}

/** Deletes without following links. A path that is not there is no error. */
export function deleteFolder(path: string): Promise<void> {
  return folderJob('deleteAll', path)
}
