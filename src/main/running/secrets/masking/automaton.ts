// Aho-Corasick. Its state says how many of the last bytes could still begin a pattern, which is what a
// stream has to hold back.

export interface Pattern {
  bytes: Uint8Array
  label: string
}

export class Automaton {
  /** For each state: the length of the prefix that it stands for. State 0 is the start. */
  readonly depth: number[] = [0]
  /** For each state: how many of the last bytes a match to come could begin with. */
  readonly undecided: number[] = [0]
  /** For each state: the length of the longest pattern that ends there, or 0. */
  readonly matched: number[] = [0]
  /** For each state: the label of that pattern, or else of one that it may become. */
  readonly label: string[] = ['']
  private readonly fallback: number[] = [0]
  /** Nearly every byte is read at the start state, so that one has a plain table. */
  private readonly fromStart = new Int32Array(256)
  private readonly edges = new Map<number, number>()

  constructor(patterns: Pattern[]) {
    // One byte of every pattern at a time, since a state's fallback is always shallower than itself.
    let growing = patterns.map((pattern) => ({ ...pattern, state: 0 }))
    for (let index = 0; growing.length > 0; index++) {
      growing = growing.filter(({ bytes }) => index < bytes.length)
      for (const pattern of growing) {
        pattern.state = this.child(pattern.state, pattern.bytes[index]!, pattern.label)
        if (index < pattern.bytes.length - 1) continue
        this.matched[pattern.state] = index + 1
        this.label[pattern.state] = pattern.label
      }
    }
    for (const [state, fallback] of this.fallback.entries())
      this.undecided[state] ||= this.undecided[fallback]!
  }

  next(state: number, byte: number): number {
    for (let from = state; from !== 0; from = this.fallback[from]!) {
      const to = this.edges.get(from * 256 + byte)
      if (to !== undefined) return to
    }
    return this.fromStart[byte]!
  }

  private child(parent: number, byte: number, label: string): number {
    const known = this.edges.get(parent * 256 + byte)
    if (known !== undefined) return known
    const state = this.depth.length
    const fallback = parent === 0 ? 0 : this.next(this.fallback[parent]!, byte)
    this.edges.set(parent * 256 + byte, state)
    if (parent === 0) this.fromStart[byte] = state
    this.depth.push(this.depth[parent]! + 1)
    this.fallback.push(fallback)
    this.undecided.push(0)
    this.undecided[parent] = this.depth[parent]!
    this.matched.push(this.matched[fallback]!)
    this.label.push(this.matched[fallback] ? this.label[fallback]! : label)
    return state
  }
}
