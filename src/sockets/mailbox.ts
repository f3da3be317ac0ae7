// The vendors' sandboxes block every socket, and leave the temporary folder writable. So the `spinney` command of a
// sandboxed agent reaches the host through files there.
import { randomUUID } from 'node:crypto'
import { readdirSync, rmdirSync, watch, type FSWatcher } from 'node:fs'
import { join } from 'node:path'
import type { Duplex } from 'node:stream'
import { hasCode } from '../shared/errors.ts'
import { mailboxPath, privateFolder } from './data-folder.ts'
import { FileStream } from './file-stream.ts'
import type { Log } from './log.ts'

const CALLS = /^([\da-f-]{36})\.calls$/

const filesOf = (folder: string, id: string): { calls: string; answers: string } => ({
  calls: join(folder, `${id}.calls`),
  answers: join(folder, `${id}.answers`),
})

/** Throws if the folder cannot be written to. With no host, the stream closes unanswered. */
export function connectByMail(folder: string): Duplex {
  const { calls, answers } = filesOf(folder, randomUUID())
  return new FileStream({ own: calls, other: answers })
}

/** The host's side. */
export class Mailbox {
  private readonly folder: string
  private readonly log: Log
  private watcher: FSWatcher | undefined
  private accept: ((stream: Duplex) => void) | undefined

  constructor(home: string, log: Log) {
    this.folder = mailboxPath(home)
    this.log = log
  }

  /** Returns the folder. It is made anew each time, since the system may have cleared it away. */
  open(): string {
    try {
      this.watcher?.close()
      this.watcher = watch(privateFolder(this.folder), { persistent: false }, (change) => {
        if (change === 'rename') this.collect()
      }).on('error', (error) => this.log('Watching the mailbox', error))
      this.collect()
    } catch (error) {
      // The agent starts all the same, and has its MCP tools.
      this.log('Opening the mailbox', error)
    }
    return this.folder
  }

  serve(accept: (stream: Duplex) => void): void {
    this.accept = accept
    if (this.watcher) this.collect()
  }

  close(): void {
    this.accept = undefined
    this.watcher?.close()
    try {
      rmdirSync(this.folder)
    } catch {
      // It was never opened, or a call is under way.
    }
  }

  private collect(): void {
    const { accept, folder } = this
    if (!accept) return
    try {
      const names = readdirSync(folder)
      for (const name of names) {
        const id = CALLS.exec(name)?.[1]
        if (!id || names.includes(`${id}.answers`)) continue
        const { calls, answers } = filesOf(folder, id)
        accept(new FileStream({ own: answers, other: calls }))
      }
    } catch (error) {
      if (!hasCode(error, 'ENOENT')) this.log('Reading the mailbox', error)
    }
  }
}
