import { statSync } from 'node:fs'
import { join } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import type { Account } from '../../../shared/methods/forge.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { readRemotes, type Remotes } from '../../platform/git/index.ts'
import { lenderAway } from '../../platform/lender/index.ts'
import { Signal, type Network } from '../../platform/system/index.ts'
import { requireServer, type Accounts, type Credentials } from './accounts.ts'
import { parseAddress, type Address } from './address.ts'
import { sameName, type Forge } from './forge.ts'

type Deps = Foundations & { projects: Projects; accounts: Accounts }

/** Where a project lives on a server. */
export interface Hosting {
  /** Null with no token for that server. */
  forge: Forge | null
  /** `owner/name`, and its page. */
  name: string
  url: string
  /** What Git fetches it from: a remote, or its address if it has none. */
  remote: string
  overSsh: boolean
  /** The repository of each remote on the same server. */
  repositories: Map<string, string>
}

/** So long after `gh auth login`, at most, Spinney notices. */
const SIGNED_OUT_FOR_MS = 30_000

/** Each client is loaded on first use, since most starts of the host need neither. */
async function connect(
  network: Network,
  { url, kind, token }: Credentials,
  repository: string,
): Promise<Forge> {
  return kind === 'github'
    ? new (await import('./github.ts')).GitHub(network, url, token, repository)
    : new (await import('./gitea.ts')).Gitea(network, url, token, repository)
}

const configurationTime = (commonDir: string): number | undefined =>
  statSync(join(commonDir, 'config'), { throwIfNoEntry: false })?.mtimeMs

/** Finds each project's forge from its remotes. */
export class Forges {
  /** A token was added or removed. */
  readonly tokensChanged = new Signal<void>()
  private readonly deps: Deps
  private readonly found = new Map<
    string,
    { key: string; expires: number; hosting: Promise<Hosting | null> }
  >()

  /** For each project that has no forge, the time of the Git configuration that said so. */
  private readonly withoutForge = new Map<string, number | undefined>()

  constructor(deps: Deps) {
    this.deps = deps
    if (!deps.lender) return
    deps.lender.offered.on(() => {
      this.accountsChanged()
      this.borrowTokens()
    })
    deps.lender.recalled.on(() => this.found.clear())
    deps.projects.changed.on(() => this.borrowTokens())
  }

  /** Null if its remote is a folder, or it has none. Nothing is asked of the network. */
  async of(projectId: string): Promise<Hosting | null> {
    const { git, projects } = this.deps
    const { commonDir } = projects.get(projectId)
    const configuredAt = configurationTime(commonDir)
    const remotes = await readRemotes(git, commonDir)
    const key = JSON.stringify([remotes.forge, remotes.forgeRepository, ...remotes.urls])
    const known = this.found.get(projectId)
    const noted = (hosting: Hosting | null): Hosting | null => {
      if (hosting) this.withoutForge.delete(projectId)
      else this.withoutForge.set(projectId, configuredAt)
      return hosting
    }
    if (known?.key === key && Date.now() < known.expires) return noted(await known.hosting)
    const entry = { key, expires: Date.now() + SIGNED_OUT_FOR_MS, hosting: this.locate(commonDir, remotes) }
    this.found.set(projectId, entry)
    const hosting = await entry.hosting
    if (hosting?.forge) entry.expires = Infinity
    if (known) this.deps.events.changed('forge', { projectId })
    return noted(hosting)
  }

  /** It had none, and its remotes are as they were. This starts no Git. */
  stillHasNone(projectId: string): boolean {
    const configuredAt = this.withoutForge.get(projectId)
    return (
      configuredAt !== undefined &&
      configuredAt === configurationTime(this.deps.projects.get(projectId).commonDir)
    )
  }

  async require(projectId: string): Promise<Hosting & { forge: Forge }> {
    const hosting = await this.of(projectId)
    if (hosting?.forge) return { ...hosting, forge: hosting.forge }
    if (!hosting)
      throw new SpinneyError(
        'no-forge',
        'This repository has no remote on a forge.',
        'Add a GitHub, Gitea or Forgejo remote, or merge locally.',
      )
    this.forget(projectId)
    if (this.deps.lender?.isConnected === false)
      throw lenderAway(`Any token for ${new URL(hosting.url).host}`)
    throw new SpinneyError(
      'signed-out',
      `Spinney has no token for ${new URL(hosting.url).host}.`,
      'Add one in Settings › Accounts or with `spinney account add`. For GitHub, `gh auth login` will do.',
    )
  }

  /** The token is looked for afresh next time. */
  forget(projectId: string): void {
    this.found.delete(projectId)
  }

  async addAccount(typed: Credentials): Promise<Account> {
    const credentials = { ...typed, url: requireServer(typed.url) }
    const login = await (await connect(this.deps.network, credentials, '')).login()
    return this.deps.accounts.save(credentials, login).finally(() => this.accountsChanged())
  }

  removeAccount(url: string): Promise<void> {
    return this.deps.accounts.remove(requireServer(url)).finally(() => this.accountsChanged())
  }

  /** Ahead of need, so that landings go on while the user's own machine is away. */
  private borrowTokens(): void {
    for (const { id, missing } of this.deps.projects.list()) if (!missing) this.of(id).catch(() => {})
  }

  private accountsChanged(): void {
    this.found.clear()
    this.tokensChanged.emit()
    this.deps.events.changed('forge')
    this.deps.events.changed('tickets')
  }

  private async locate(
    commonDir: string,
    { urls, forge: remote, forgeRepository }: Remotes,
  ): Promise<Hosting | null> {
    const { git, accounts, network } = this.deps
    const addresses = new Map<string, Address>()
    for (const [name, written] of urls) {
      // As `insteadOf` rewrites it, unless that leads to a mirror on disk.
      const address =
        parseAddress(await git.text(commonDir, ['ls-remote', '--get-url', '--', name])) ??
        parseAddress(written)
      if (address) addresses.set(name, await accounts.withRealHost(address))
    }
    const address = addresses.get(remote ?? '')
    if (!remote || !address) return null
    const credentials = await accounts.credentialsFor(address)
    const neighbours = [...addresses].filter(([, { hostname }]) => hostname === address.hostname)
    const name = forgeRepository ?? address.repository
    const [ownRemote] = neighbours.find(([, { repository }]) => sameName(repository, name)) ?? []
    const url = `${credentials?.url ?? address.origin ?? `https://${address.hostname}`}/${name}`
    const besideRemote = address.origin === null ? `git@${address.hostname}:${name}.git` : `${url}.git`
    return {
      forge: credentials && (await connect(network, credentials, name)),
      name,
      url,
      remote: forgeRepository ? (ownRemote ?? besideRemote) : remote,
      overSsh: address.origin === null,
      repositories: new Map(neighbours.map(([name, { repository }]) => [name, repository])),
    }
  }
}
