// A token is tied to a server before it is used. No token is ever tried on a host that a remote merely names.
import { SpinneyError } from '../../../shared/errors.ts'
import type { Account, ForgeKind } from '../../../shared/methods/forge.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { outputOf, type Environment, type Keychain } from '../../platform/system/index.ts'
import { isOn, parseServer, type Address, type Server } from './address.ts'

type Deps = Foundations & { keychain: Keychain }

export interface Credentials {
  url: string
  kind: ForgeKind
  token: string
}

/** Anything else would be refused as a header, by an error that repeats it. */
const isToken = (text: string): boolean => /^[!-~]+$/.test(text.trim())
const keychainName = (url: string): string => `forge ${url}`

function fromEnvironment(env: Environment): Credentials[] {
  const candidates: [string | undefined, ForgeKind, string | undefined][] = [
    ['github.com', 'github', env.GH_TOKEN || env.GITHUB_TOKEN],
    [
      env.GH_HOST === 'github.com' ? undefined : env.GH_HOST,
      'github',
      env.GH_ENTERPRISE_TOKEN || env.GITHUB_ENTERPRISE_TOKEN,
    ],
    [env.GITEA_URL, 'gitea', env.GITEA_TOKEN],
    [env.FORGEJO_URL, 'gitea', env.FORGEJO_TOKEN],
  ]
  return candidates.flatMap(([server, kind, token]) => {
    const url = server && parseServer(server)
    return url && token && isToken(token) ? [{ url, kind, token: token.trim() }] : []
  })
}

export function requireServer(text: string): string {
  const url = parseServer(text)
  if (url) return url
  throw new SpinneyError(
    'invalid-input',
    'That is not the address of a forge.',
    'Give one such as https://github.com, with no user name.',
  )
}

export class Accounts {
  private readonly deps: Deps
  /** On another machine: what the user's own last said, for while it is away. */
  private readonly borrowed = new Map<string, Credentials | null>()

  constructor(deps: Deps) {
    this.deps = deps
    deps.lender?.recalled.on(() => this.borrowed.clear())
  }

  list(): Account[] {
    return this.deps.store.all<Account>('SELECT * FROM forgeAccounts ORDER BY url')
  }

  async save({ url, kind, token }: Credentials, login: string): Promise<Account> {
    await this.deps.keychain.set(keychainName(url), token)
    this.deps.store.run('REPLACE INTO forgeAccounts VALUES (?, ?, ?)', url, kind, login)
    this.deps.events.changed('accounts')
    return { url, kind, login }
  }

  async remove(url: string): Promise<void> {
    if (!this.list().some((account) => account.url === url))
      throw new SpinneyError(
        'account-not-found',
        `No token is kept for ${url}.`,
        'Run `spinney account list`.',
      )
    await this.deps.keychain.delete(keychainName(url))
    this.deps.store.run('DELETE FROM forgeAccounts WHERE url = ?', url)
    this.deps.events.changed('accounts')
  }

  /** An SSH remote may use a nickname from the user's SSH config. Reading that makes no connection. */
  async withRealHost(address: Address): Promise<Address> {
    if (address.origin !== null || address.hostname === 'github.com') return address
    const env = await this.deps.loginEnvironment()
    if ([...this.list(), ...fromEnvironment(env)].some(({ url }) => isOn(url, address))) return address
    const hostname = /^hostname (?:ssh\.(?=github\.com$))?(\S+)$/m.exec(
      await outputOf(['ssh', '-G', '--', address.hostname], env),
    )?.[1]
    return hostname ? { ...address, hostname } : address
  }

  /** From the user's own machine if this is another, else Settings, else the environment, else the GitHub CLI. */
  async credentialsFor(address: Server): Promise<Credentials | null> {
    const borrowed = await this.borrow(address)
    if (borrowed) return borrowed
    const account = this.list().find(({ url }) => isOn(url, address))
    const kept = account && (await this.deps.keychain.get(keychainName(account.url)))
    if (kept) return { url: account.url, kind: account.kind, token: kept }
    const env = await this.deps.loginEnvironment()
    const given = fromEnvironment(env).find(({ url }) => isOn(url, address))
    if (given) return given

    const port = address.origin && new URL(address.origin).port
    const host = port ? `${address.hostname}:${port}` : address.hostname
    // With those variables set, gh would hand their token to any host it is asked about.
    const withoutTokens = Object.fromEntries(
      Object.entries(env).filter(([name]) => !/^G(H|ITHUB)_.*TOKEN$/.test(name)),
    )
    const token = await outputOf(['gh', 'auth', 'token', `--hostname=${host}`], withoutTokens)
    return isToken(token) ? { url: `https://${host}`, kind: 'github', token } : null
  }

  private async borrow({ hostname, origin }: Server): Promise<Credentials | null> {
    const { lender } = this.deps
    if (!lender) return null
    const key = origin ?? hostname
    const lent = await lender
      .borrow<Credentials | null>({ want: 'forge-token', hostname, origin }, 'The token')
      .catch(() => this.borrowed.get(key) ?? null)
    this.borrowed.set(key, lent)
    return lent
  }
}
