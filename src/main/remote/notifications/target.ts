import type { OutgoingHttpHeaders } from 'node:http'
import type { Message } from './message.ts'

export interface Post {
  url: URL
  headers: OutgoingHttpHeaders
  body: string | Buffer
}

/** Somewhere that notifications go. */
export interface Target {
  /** The same for as long as it is the same place. It may be a secret. */
  key: string
  name: string
  postFor: (message: Message) => Post | Promise<Post>
  /** For an answer that says it will never take one again. Returns what to tell the user. */
  endsWith?: (status: number) => string | undefined
}
