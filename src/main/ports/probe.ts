import { createServer } from 'node:net'
import { hasCode } from '../../shared/errors.ts'

/** Only Linux refuses a loopback address while something listens on all addresses. */
const ADDRESSES = process.platform === 'linux' ? ['127.0.0.1', '::1'] : ['127.0.0.1', '::1', '0.0.0.0', '::']

function canListen(port: number, host: string): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer()
    // Any other error means that the machine lacks this kind of address.
    server.once('error', (error) => resolve(!hasCode(error, 'EADDRINUSE', 'EACCES')))
    server.listen({ port, host, exclusive: true }, () => server.close(() => resolve(true)))
  })
}

export async function isPortFree(port: number): Promise<boolean> {
  for (const address of ADDRESSES) if (!(await canListen(port, address))) return false
  return true
}
