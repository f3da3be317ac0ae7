// The way out to other people's servers: through the user's proxy, and trusting what the user's system trusts.
import { readdir, readFile } from 'node:fs/promises'
import type { Agent, ClientRequest, RequestOptions } from 'node:http'
import { delimiter, join } from 'node:path'
import type { SecureContext } from 'node:tls'
import { messageOf } from '../../../shared/errors.ts'
import type { Environment } from './environment.ts'
import { http, https } from './http.ts'
import type { LoginEnvironment } from './login-environment.ts'

/** A URL's host name that leads to this machine alone. */
export const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/
const UNTRUSTED =
  /^(UNABLE_TO_(VERIFY_LEAF_SIGNATURE|GET_ISSUER_CERT)|SELF_SIGNED_CERT|DEPTH_ZERO_SELF_SIGNED)/
/** Servers close an idle connection soon, and a request that is sent on it just then fails. */
const POOL = { keepAlive: true, timeout: 5000 }

/** Node reads these more narrowly than Git and gh: a proxy needs its scheme, and a domain leaves out its hosts. */
function proxyVariables(env: Environment): Environment {
  const withScheme = (proxy: string = ''): string =>
    proxy === '' || proxy.includes('://') ? proxy : `http://${proxy}`
  const exempt = (env.no_proxy || env.NO_PROXY || '').match(/[^,\s]+/g) ?? []
  return {
    HTTP_PROXY: withScheme(env.http_proxy || env.HTTP_PROXY),
    HTTPS_PROXY: withScheme(env.https_proxy || env.HTTPS_PROXY),
    NO_PROXY: exempt.flatMap((name) => (/^[.*]/.test(name) ? [name] : [name, `.${name}`])).join(),
  }
}

/** Node looks for these only in the variables that it started with, and a desktop app starts with no login's. */
async function certificatesNamedIn(env: Environment): Promise<string[]> {
  const folders = env.SSL_CERT_DIR?.split(delimiter) ?? []
  const inFolders = await Promise.all(
    folders.map(async (folder) => (await readdir(folder).catch(() => [])).map((name) => join(folder, name))),
  )
  const files = [env.NODE_EXTRA_CA_CERTS, env.SSL_CERT_FILE, ...inFolders.flat()]
  return Promise.all(files.flatMap((file) => (file ? [readFile(file, 'utf8').catch(() => '')] : [])))
}

async function readTrust(env: Environment): Promise<SecureContext> {
  const tls = process.getBuiltinModule('node:tls')
  const all = [
    ...tls.getCACertificates('default'),
    ...tls.getCACertificates('system'),
    ...(await certificatesNamedIn(env)),
  ]
  return tls.createSecureContext({ ca: [...new Set(all)].filter(Boolean) })
}

/** Why a request got no answer. Node's words may hold the proxy's address, with its password. */
export function explainNetworkFailure(error: unknown): { reason: string; hint: string } {
  const { code = '' } = error as NodeJS.ErrnoException
  const reason = (messageOf(error) || code).replace(/\/\/.*@/g, '//').replace(/; if the root CA.*/, '')
  if (UNTRUSTED.test(code))
    return {
      reason,
      hint: 'Add the authority that signed its certificate to the system’s, or name its file in NODE_EXTRA_CA_CERTS. Then restart Spinney.',
    }
  if (code.startsWith('ERR_PROXY'))
    return { reason, hint: 'Check HTTPS_PROXY and NO_PROXY, then restart Spinney.' }
  return { reason, hint: 'Check the address and the connection, then try again.' }
}

export class Network {
  private readonly loginEnvironment: LoginEnvironment
  private readonly agents = new Map<string, Agent>()
  private trust: Promise<SecureContext> | undefined

  constructor(loginEnvironment: LoginEnvironment) {
    this.loginEnvironment = loginEnvironment
  }

  /** Follows no redirect. */
  async request(address: URL, options: RequestOptions): Promise<ClientRequest> {
    const agent = await this.agentFor(address)
    return (address.protocol === 'https:' ? https() : http).request(address, { ...options, agent })
  }

  private async agentFor({ protocol, hostname }: URL): Promise<Agent> {
    const env = await this.loginEnvironment()
    const secureContext = protocol === 'https:' ? await (this.trust ??= readTrust(env)) : undefined
    // A proxy's loopback is not this machine's, and a key may travel there unencrypted.
    const isDirect = LOOPBACK.test(hostname)
    const options = { ...POOL, proxyEnv: isDirect ? undefined : proxyVariables(env) }
    const key = `${protocol} ${isDirect}`
    const agent =
      this.agents.get(key) ??
      (secureContext ? new (https().Agent)({ ...options, secureContext }) : new http.Agent(options))
    this.agents.set(key, agent)
    return agent
  }
}
