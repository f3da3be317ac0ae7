import { chmodSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { parentPort, workerData } from 'node:worker_threads'
import type { FolderJob } from './folders.ts'

function makeWritable(folder: string): void {
  chmodSync(folder, 0o700)
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) makeWritable(join(folder, entry.name))
  }
}

function deleteAll(path: string): void {
  const options = { recursive: true, force: true, maxRetries: 2 }
  try {
    rmSync(path, options)
  } catch {
    // Some package managers make their folders read-only.
    makeWritable(path)
    rmSync(path, options)
  }
}

parentPort?.postMessage(deleteAll((workerData as FolderJob).path))
