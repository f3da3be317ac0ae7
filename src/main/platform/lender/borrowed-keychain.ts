import type { Keychain } from '../system/index.ts'
import type { Lender } from './lender.ts'

const WHAT = 'The keychain'

/** The keychain of the user's own machine. Nothing of it reaches this machine's disk. */
export class BorrowedKeychain implements Keychain {
  private readonly lender: Lender
  /** Null while a value has not come yet. */
  private readonly held = new Map<string, string | null>()

  constructor(lender: Lender) {
    this.lender = lender
    lender.recalled.on(() => this.held.clear())
  }

  async get(account: string): Promise<string | null> {
    return this.held.get(account) ?? this.fetch(account)
  }

  async set(account: string, value: string): Promise<void> {
    await this.lender.borrow({ want: 'keep-key', account, value }, WHAT)
    if (this.held.has(account)) this.held.set(account, value)
  }

  async delete(account: string): Promise<void> {
    await this.lender.borrow({ want: 'drop-key', account }, WHAT)
    this.held.delete(account)
  }

  /** Has these in memory, and no others, so that they work while the lender is away. */
  async hold(accounts: string[]): Promise<void> {
    for (const account of this.held.keys()) if (!accounts.includes(account)) this.held.delete(account)
    for (const account of accounts) if (!this.held.has(account)) this.held.set(account, null)
    // One that cannot be had now is asked for when it is used, which then says why.
    await Promise.allSettled(accounts.map((account) => this.get(account)))
  }

  /** Its value has changed. */
  outdate(account: string): void {
    if (this.held.has(account)) this.held.set(account, null)
  }

  private async fetch(account: string): Promise<string | null> {
    const value = await this.lender.borrow<string | null>({ want: 'key', account }, WHAT)
    if (this.held.has(account)) this.held.set(account, value)
    return value
  }
}
