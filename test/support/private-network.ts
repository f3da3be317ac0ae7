// What a company puts between a laptop and its servers: a certificate authority of its own, and a proxy.
import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { connect, type Server, type Socket } from 'node:net'
import { join } from 'node:path'
import { createServer as createTlsServer } from 'node:tls'
import { temporaryFolder } from './sandbox.ts'

const HOST = 'company.localhost'
export const PROXY_PASSWORD = 'proxy-password-71'

function issueCertificate() {
  const cwd = temporaryFolder()
  const issue = (name: string, ...more: string[]) => {
    const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', `${name}.key`]
    const args = ['req', '-x509', ...key, '-subj', `/CN=${name}`, '-out', `${name}.pem`, ...more]
    execFileSync('openssl', args, { cwd, stdio: 'ignore' })
  }
  issue('authority')
  issue(
    'server',
    '-CA',
    'authority.pem',
    '-CAkey',
    'authority.key',
    '-addext',
    `subjectAltName=DNS:${HOST},IP:127.0.0.1`,
  )
  const [key, cert] = ['server.key', 'server.pem'].map((name) => readFileSync(join(cwd, name)))
  return { key, cert, authority: join(cwd, 'authority.pem') }
}

/** Puts a plain server on loopback behind TLS, which `direct` reaches by itself and `proxied` through the proxy. */
export async function startPrivateNetwork(plainUrl: string) {
  const { authority, ...identity } = issueCertificate()
  const sockets: Socket[] = []
  function relay(from: Socket, port: number) {
    const to = connect(port, '127.0.0.1')
    sockets.push(from, to)
    from.on('error', () => to.destroy()).pipe(to)
    to.on('error', () => from.destroy()).pipe(from)
  }
  async function listen(server: Server) {
    await once(server.listen(0, '127.0.0.1'), 'listening')
    return server.address().port
  }
  const front = createTlsServer(identity, (socket) => relay(socket, Number(new URL(plainUrl).port)))
  const port = await listen(front)
  /** Those that Spinney itself asked for. */
  const tunnels: string[] = []
  const proxy = createServer((_request, response) => response.writeHead(403).end())
  proxy.on('connect', ({ url, headers }, socket: Socket) => {
    if (!headers['user-agent']?.startsWith('git/')) tunnels.push(url!)
    if (headers['proxy-authorization'] !== `Basic ${btoa(`me:${PROXY_PASSWORD}`)}`)
      return void socket.on('error', () => {}).end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n')
    socket.write('HTTP/1.1 200 OK\r\n\r\n')
    relay(socket, port)
  })
  return {
    authority,
    tunnels,
    direct: `https://127.0.0.1:${port}`,
    proxied: `https://${HOST}:${port}`,
    proxy: `http://me:${PROXY_PASSWORD}@127.0.0.1:${await listen(proxy)}`,
    stop() {
      for (const socket of sockets) socket.destroy()
      front.close()
      proxy.close()
    },
  }
}
