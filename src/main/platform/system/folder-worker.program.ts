import { parentPort } from 'node:worker_threads'
import { treatArchivesAsFiles } from './archives.ts'
import { folderJobs, type FolderJobs } from './folder-jobs.ts'

treatArchivesAsFiles()
// A job that throws ends the worker, and so its error reaches the caller with its code.
parentPort?.on('message', ({ name, args }: { name: keyof FolderJobs; args: unknown[] }) =>
  parentPort?.postMessage((folderJobs[name] as (...args: unknown[]) => unknown)(...args)),
)
