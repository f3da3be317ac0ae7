import { parentPort, workerData } from 'node:worker_threads'
import { treatArchivesAsFiles } from './archives.ts'
import { folderJobs, type FolderJobs } from './folder-jobs.ts'

treatArchivesAsFiles()
const { name, args } = workerData as { name: keyof FolderJobs; args: unknown[] }
parentPort?.postMessage((folderJobs[name] as (...args: unknown[]) => unknown)(...args))
