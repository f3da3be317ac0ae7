import { connect, createServer } from 'node:net'
import { hasCode } from '../../../shared/errors.ts'

/** Only Linux refuses a loopback address while something listens on all addresses. */
const ADDRESSES = process.platform === 'linux' ? ['127.0.0.1', '::1'] : ['127.0.0.1', '::1', '0.0.0.0', '::']
const CONNECT_LIMIT_MS = 1000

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

function accepts(port: number, host: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect({ port, host, timeout: CONNECT_LIMIT_MS })
    const answer = (accepted: boolean) => () => {
      socket.destroy()
      resolve(accepted)
    }
    socket.on('connect', answer(true)).on('error', answer(false)).on('timeout', answer(false))
  })
}

/** It connects, because a trial bind could take the port just as an app wants it. */
export async function isAnswering(port: number): Promise<boolean> {
  return (await accepts(port, '127.0.0.1')) || accepts(port, '::1')
}
