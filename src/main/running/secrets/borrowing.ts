// On another machine, a key's value is in memory for as long as it has a grant, and at no other time.
import type { SharedKey } from '../../../shared/methods/link.ts'
import type { BorrowedKeychain } from '../../platform/lender/index.ts'
import type { Grants } from './grants.ts'
import { account, type Vault } from './vault.ts'

interface Deps {
  keychain: BorrowedKeychain
  vault: Vault
  grants: Grants
}

export class Borrowing {
  private readonly deps: Deps

  constructor(deps: Deps) {
    this.deps = deps
    for (const signal of [deps.grants.given, deps.grants.ended]) signal.on(() => void this.holdGranted())
  }

  /** Makes the keys that all projects share those of the user's own machine. */
  async accept(offered: SharedKey[]): Promise<void> {
    const { vault, grants, keychain } = this.deps
    const shared = vault.all().filter(({ projectId }) => projectId === null)
    for (const { id } of shared.filter((known) => !offered.some((key) => key.id === known.id))) {
      await grants.revoke(id)
      vault.forget(id)
    }
    for (const key of offered) {
      if (shared.some(({ id, updatedAt }) => id === key.id && updatedAt === key.updatedAt)) continue
      vault.write({ ...key, projectId: null })
      keychain.outdate(account(key.id))
    }
    void this.holdGranted()
  }

  private holdGranted(): Promise<void> {
    const { vault, grants, keychain } = this.deps
    const granted = vault
      .all()
      .filter(({ id }) => grants.of(id).some(({ expiresAt }) => expiresAt > Date.now()))
    return keychain.hold(granted.map(({ id }) => account(id)))
  }
}
