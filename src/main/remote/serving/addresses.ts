// Where the app is served, and so which `Host` and `Origin` a request may name.
import { isIP } from 'node:net'
import { hostname, networkInterfaces } from 'node:os'
import { SpinneyError } from '../../../shared/errors.ts'
import type { Address } from '../../../shared/methods/serving.ts'
import { LOOPBACK } from '../../platform/system/index.ts'

/** The port is below those that worktrees get, so that no app of theirs is ever given it. */
export const DEFAULT_ADDRESS: Address = { port: 7746, listen: '127.0.0.1', publicUrl: null, allowHttp: false }

const EVERY_INTERFACE = ['0.0.0.0', '[::]']

/** As it stands in an address, in its shortest form. */
const asHost = (ip: string): string => new URL(`http://${isIP(ip) === 6 ? `[${ip}]` : ip}`).hostname

const invalid = (message: string, hint: string): SpinneyError =>
  new SpinneyError('invalid-input', message, hint)

function plainHttp(where: string): SpinneyError {
  return new SpinneyError(
    'plain-http',
    `At ${where} it would be plain HTTP beyond this machine. Whoever can read that network could take over your shell.`,
    'Stay on loopback behind `tailscale serve` or `ssh -L`. If the network is encrypted and yours, allow plain HTTP.',
  )
}

function checkedPublicUrl(given: string, allowHttp: boolean): string {
  const url = URL.parse(given)
  if (!url || !/^https?:$/.test(url.protocol))
    throw invalid(`“${given}” is no web address.`, 'Write it in full, such as https://box.example.ts.net.')
  if (url.href !== `${url.origin}/`)
    throw invalid(
      'The public address can have no path, query or user name.',
      `Spinney needs an origin to itself, such as ${url.origin}.`,
    )
  if (url.protocol === 'http:' && !LOOPBACK.test(url.hostname) && !allowHttp) throw plainHttp(url.origin)
  return url.origin
}

export function checkedAddress({ port, listen: given, publicUrl, allowHttp }: Address): Address {
  const listen = given === 'localhost' ? DEFAULT_ADDRESS.listen : given.replace(/^\[(.*)\]$/, '$1')
  if (!isIP(listen) || listen.includes('%'))
    throw invalid(
      `“${given}” is no IP address.`,
      'Name one of this machine’s, with no port. 0.0.0.0 is all of them.',
    )
  if (!LOOPBACK.test(asHost(listen)) && !allowHttp) throw plainHttp(listen)
  return { port, listen, publicUrl: publicUrl ? checkedPublicUrl(publicUrl, allowHttp) : null, allowHttp }
}

function hostsOf(listen: string): string[] {
  const host = asHost(listen)
  if (!EVERY_INTERFACE.includes(host)) return LOOPBACK.test(host) ? [host, 'localhost'] : [host]
  const own = Object.values(networkInterfaces())
    .flatMap((addresses = []) => addresses)
    .filter(({ family }) => family === 'IPv4' || host === '[::]')
    .sort((a, b) => Number(a.internal) - Number(b.internal) || a.family.localeCompare(b.family))
  return [...own.map(({ address }) => asHost(address)), 'localhost', hostname()]
}

/** The first is the one to hand out. They follow the machine's network, so ask again for each request. */
export function originsOf({ port, listen, publicUrl }: Address): [URL, ...URL[]] {
  const origins = [publicUrl ?? '', ...hostsOf(listen).map((host) => `http://${host}:${port}`)]
  return origins.flatMap((origin) => URL.parse(origin) ?? []) as [URL, ...URL[]]
}
