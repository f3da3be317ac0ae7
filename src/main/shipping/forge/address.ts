export interface Address {
  hostname: string
  /** Of an HTTP(S) remote. SSH does not say where the web server is. */
  origin: string | null
  /** `owner/name`. */
  repository: string
}

export type Server = Pick<Address, 'hostname' | 'origin'>

/** Reads an HTTP(S), SSH or scp-style remote. Null for a folder. */
export function parseAddress(remote: string): Address | null {
  // One letter before the colon is a Windows drive.
  const [, host, path] = /^(?:[^/@]+@)?(\[[\da-f:]+\]|[^/\\:@]{2,}):(?!\/\/)(.+)$/i.exec(remote) ?? []
  const url = URL.parse(host ? `ssh://${host}/${path}` : remote)
  if (!url?.hostname || !/^(https?|ssh|git|git\+ssh|ssh\+git):$/.test(url.protocol)) return null
  const parts = url.pathname
    .replace(/(\.git)?\/*$/, '')
    .split('/')
    .filter(Boolean)
    .slice(-2)
  if (parts.length < 2 || !parts.every((part) => /^[\w.-]+$/.test(part))) return null
  return {
    hostname: url.hostname.toLowerCase().replace(/^(ssh|www)\.(?=github\.com$)/, ''),
    origin: url.protocol.startsWith('http') ? url.origin : null,
    repository: parts.join('/'),
  }
}

/** A forge's own address, from what a person would type. HTTPS unless they say otherwise. */
export function parseServer(text: string): string | null {
  const url = URL.parse(text.includes('://') ? text.trim() : `https://${text.trim()}`)
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) return null
  return url.origin + url.pathname.replace(/\/+$/, '')
}

/** Two servers on one machine differ by port, and neither may get the other's token. */
export function isOn(server: string, { hostname, origin }: Server): boolean {
  const url = new URL(server)
  return url.hostname === hostname && (origin === null || new URL(origin).port === url.port)
}
