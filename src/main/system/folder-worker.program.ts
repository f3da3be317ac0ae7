import { parentPort, workerData } from 'node:worker_threads'
import { folderJobs, type FolderJobs } from './folder-jobs.ts'

const { name, args } = workerData as { name: keyof FolderJobs; args: unknown[] }
parentPort?.postMessage((folderJobs[name] as (...args: unknown[]) => unknown)(...args))
