import { readdir, readFile, readlink } from 'node:fs/promises'
import { connect } from 'node:net'
import { outputOf } from '../system/process-table.ts'

const CONNECT_LIMIT_MS = 1000
const LISTEN_STATE = '0A'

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

/** It connects, because a trial bind could take the port just as the app wants it. */
export async function isListening(port: number): Promise<boolean> {
  return (await accepts(port, '127.0.0.1')) || accepts(port, '::1')
}

async function linuxListener(port: number): Promise<string | undefined> {
  const tables = await Promise.all(
    ['tcp', 'tcp6'].map((name) => readFile(`/proc/net/${name}`, 'utf8').catch(() => '')),
  )
  const sockets = tables
    .flatMap((table) => table.split('\n').map((line) => line.trim().split(/\s+/)))
    .filter(([, address = '', , state]) => state === LISTEN_STATE && parseInt(address.slice(-4), 16) === port)
    .map((fields) => `socket:[${fields[9]}]`)
  for (const pid of (await readdir('/proc')).filter((name) => /^\d+$/.test(name))) {
    const descriptors = await readdir(`/proc/${pid}/fd`).catch(() => [])
    const open = await Promise.all(descriptors.map((fd) => readlink(`/proc/${pid}/fd/${fd}`).catch(() => '')))
    if (open.some((file) => sockets.includes(file))) return pid
  }
  return undefined
}

async function windowsListener(port: number): Promise<string | undefined> {
  const listening = new RegExp(`TCP\\s+\\S+:${port}\\s+\\S+:0\\s+\\S+\\s+(\\d+)`)
  return listening.exec(await outputOf('netstat', ['-ano']))?.[1]
}

/** The process that listens on a port; null if it is another user's, or gone. */
export async function listenerOn(port: number): Promise<number | null> {
  const pid =
    process.platform === 'linux'
      ? await linuxListener(port)
      : process.platform === 'win32'
        ? await windowsListener(port)
        : await outputOf('lsof', ['-nP', '-t', `-iTCP:${port}`, '-sTCP:LISTEN'])
  return parseInt(pid ?? '', 10) || null
}
