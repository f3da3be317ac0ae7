/** What a scope compares. */
export interface Range {
  from: string
  /** Null for the files on disk. */
  to: string | null
}
