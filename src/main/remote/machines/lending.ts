// What this machine lends to another: keys, forge tokens and its browser. That one can ask for its own projects' keys
// and for those that all projects share, and never for a key of a project that is here or on a third machine.
import { toFailure } from '../../../shared/errors.ts'
import { Loan, type SharedKey } from '../../../shared/methods/link.ts'
import { lendPictures } from '../../lifecycle/pages/index.ts'
import type { Keychain } from '../../platform/system/index.ts'
import { accountOf, type Vault } from '../../running/secrets/index.ts'
import type { Accounts, Forges } from '../../shipping/forge/index.ts'
import type { Line } from '../login/index.ts'
import type { Previews } from '../previews/index.ts'

interface Deps {
  keychain: Keychain
  vault: Vault
  accounts: Accounts
  forges: Forges
}

export class Lending {
  private readonly deps: Deps
  /** Each line's latest offer. */
  private readonly offers = new Map<Line, Promise<unknown>>()

  constructor(deps: Deps) {
    this.deps = deps
    for (const signal of [deps.vault.changed, deps.forges.tokensChanged])
      signal.on(() => this.offers.forEach((_offer, line) => this.offer(line)))
  }

  sharedKeys(): SharedKey[] {
    return this.deps.vault.all().filter(({ projectId }) => projectId === null)
  }

  serve(line: Line, previews: Previews): void {
    const gone = new AbortController()
    const answer = async (asked: unknown): Promise<unknown> =>
      this.lend(Loan.parse(asked), line, previews, gone.signal)
    const onItem = ({ id, loan }: { id: string; loan: unknown }): void =>
      void answer(loan)
        .then(
          (value) => line.call('link.reply', { id, value }),
          (error: unknown) => line.call('link.reply', { id, failure: toFailure(error) }),
        )
        .catch(() => {})
    line.call('link.lend', {}, { onItem }).catch(() => {})
    this.offer(line)
    void line.closed.then(() => {
      gone.abort()
      this.offers.delete(line)
    })
  }

  /** Resolves once that machine knows today's keys. */
  async offered(line: Line | null): Promise<void> {
    if (line) await this.offers.get(line)
  }

  private offer(line: Line): void {
    this.offers.set(
      line,
      line.call('link.offer', { keys: this.sharedKeys() }).catch(() => {}),
    )
  }

  private async lend(
    loan: Loan,
    { arrival }: Line,
    previews: Previews,
    signal: AbortSignal,
  ): Promise<unknown> {
    const { keychain, accounts } = this.deps
    const own = (account: string): string => `remote ${JSON.stringify(arrival.identity)} ${account}`
    switch (loan.want) {
      case 'key': {
        const isShared = this.sharedKeys().some(({ id }) => accountOf(id) === loan.account)
        return keychain.get(isShared ? loan.account : own(loan.account))
      }
      case 'keep-key':
        return keychain.set(own(loan.account), loan.value)
      case 'drop-key':
        return keychain.delete(own(loan.account))
      case 'forge-token':
        return accounts.credentialsFor(loan)
      case 'pictures':
        return lendPictures(loan.pages, await previews.proxyPort(), signal)
    }
  }
}
