import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import pLimit from 'p-limit'
import type { FolderJobs } from './folder-jobs.ts'
import { programPath } from './programs.ts'

/** More at once would only fight over the disk. Someone waits for a quick job, so it never queues behind a bulk one. */
const lanes = { bulk: pLimit(2), quick: pLimit(4) }
const BULK: (keyof FolderJobs)[] = [
  'deleteAll',
  'deletePaths',
  'measure',
  'largeCopies',
  'filesMatchingBlobs',
  'dropFiles',
]

/** Jobs come in bursts, and starting a worker costs more than most of them. One that rests costs memory. */
const REST_MS = 2000
const resting = new Map<Worker, NodeJS.Timeout>()

function takeWorker(): Worker {
  const [worker = new Worker(programPath('folder-worker'))] = resting.keys()
  clearTimeout(resting.get(worker))
  resting.delete(worker)
  worker.ref()
  return worker
}

function letRest(worker: Worker): void {
  const end = (): void => {
    resting.delete(worker)
    void worker.terminate()
  }
  worker.unref()
  resting.set(worker, setTimeout(end, REST_MS).unref())
}

/** Runs one of `folder-jobs.ts` off the main thread. */
export function folderJob<Name extends keyof FolderJobs>(
  name: Name,
  ...args: Parameters<FolderJobs[Name]>
): Promise<ReturnType<FolderJobs[Name]>> {
  return lanes[BULK.includes(name) ? 'bulk' : 'quick'](async () => {
    const worker = takeWorker()
    worker.postMessage({ name, args })
    const [result] = await once(worker, 'message')
    letRest(worker)
    return result as ReturnType<FolderJobs[Name]>
  })
}

/** Deletes without following links. A path that is not there is no error. */
export function deleteFolder(path: string): Promise<void> {
  return folderJob('deleteAll', path)
}
