import { createReadStream } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { hasCode } from '../../../shared/errors.ts'
import { SharedReads } from '../../platform/system/index.ts'
import type { UsageRecord } from '../usage/index.ts'
import type { Exchange, Protocol, TranscriptEntry } from './adapters/protocol.ts'

const NEWLINE = 0x0a

/** Reads what a vendor appends to its own record of a conversation. */
export class Transcript {
  /** Why the latest turn failed, as far as it has been read. */
  failure: string | null = null
  resetsAt: number | null = null
  /** What the agent has last said, unless the user has spoken since. */
  lastMessage = ''
  private readonly format: Protocol['transcript']
  private readonly record: (usage: UsageRecord[]) => void
  private readonly offsets = new Map<string, number>()
  private readonly reads = new SharedReads<void>()

  constructor(format: Protocol['transcript'], record: (usage: UsageRecord[]) => void) {
    this.format = format
    this.record = record
  }

  async catchUp(path: string | null): Promise<void> {
    if (!path || !this.format) return
    const folder = this.format.subagentFolder?.(path)
    await this.reads.read(path, async () => {
      const own = await this.readNew(path)
      for (const { failure, resetsAt, said } of own) {
        if (said?.text) this.lastMessage = said.by === 'agent' ? said.text : ''
        if (failure !== undefined) this.failure = failure
        if (failure === null || resetsAt) this.resetsAt = resetsAt ?? null
      }
      const names = folder ? await readdir(folder).catch(() => []) : []
      const others = names
        .filter((name) => name.endsWith('.jsonl'))
        .map((name) => this.readNew(join(folder ?? '', name)))
      // Its own come last, since they end with the cost of them all.
      this.record([...(await Promise.all(others)), own].flat().flatMap(({ usage = [] }) => usage))
    })
  }

  /** What the user and the agent have said since it was last read. */
  async exchanges(path: string): Promise<Exchange[]> {
    return (await this.readNew(path)).flatMap(({ said }) => (said?.text.trim() ? [said] : []))
  }

  /** Whole lines only: the last one may still be being written. */
  private async readNew(path: string): Promise<TranscriptEntry[]> {
    const entries: TranscriptEntry[] = []
    let offset = this.offsets.get(path) ?? 0
    let rest = Buffer.alloc(0)
    try {
      for await (const chunk of createReadStream(path, { start: offset, highWaterMark: 1024 * 1024 })) {
        const bytes = Buffer.concat([rest, chunk as Buffer])
        const whole = bytes.lastIndexOf(NEWLINE) + 1
        for (const line of bytes.toString('utf8', 0, whole).split('\n')) entries.push(this.parse(line))
        offset += whole
        rest = bytes.subarray(whole)
      }
    } catch (error) {
      if (!hasCode(error, 'ENOENT')) throw error
    }
    this.offsets.set(path, offset)
    return entries
  }

  private parse(line: string): TranscriptEntry {
    try {
      return (line && this.format?.read(JSON.parse(line))) || {}
    } catch {
      // A program that was killed leaves half a line.
      return {}
    }
  }
}
