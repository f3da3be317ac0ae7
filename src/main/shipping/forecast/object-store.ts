import { mkdirSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { Environment } from '../../platform/system/index.ts'

const LIMITS = { writes: 1500, bytes: 100_000_000 }

/** Where the forecast's snapshots and merges write their objects. The repository's own are only read. */
export class ObjectStore {
  readonly env: Environment
  private readonly folder: string
  // It starts full, so that what an earlier host left is cleared first.
  private used = { ...LIMITS }

  constructor(folder: string, commonDir: string) {
    this.folder = folder
    // Quoted, since the list is split at colons.
    const own = `"${join(commonDir, 'objects').replace(/["\\]/g, '\\$&')}"`
    this.env = { GIT_OBJECT_DIRECTORY: folder, GIT_ALTERNATE_OBJECT_DIRECTORIES: own }
  }

  get full(): boolean {
    return this.used.writes >= LIMITS.writes || this.used.bytes >= LIMITS.bytes
  }

  count(bytes: number = 0): void {
    this.used.writes++
    this.used.bytes += bytes
  }

  /** `needed` is what filling it again will take, which does not count against the limit. */
  async clear(needed: number): Promise<void> {
    await rm(this.folder, { recursive: true, force: true })
    mkdirSync(this.folder, { recursive: true, mode: 0o700 })
    this.used = { writes: 0, bytes: -needed }
  }
}
