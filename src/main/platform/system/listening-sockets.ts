// Which processes listen on which TCP ports.
import { readdir, readFile, readlink } from 'node:fs/promises'
import { outputOf } from './run-program.ts'

const LISTEN_STATE = '0A'

export interface OpenPort {
  pid: number
  port: number
}

async function linuxListeners(pids: number[]): Promise<OpenPort[]> {
  const tables = await Promise.all(
    ['tcp', 'tcp6'].map((name) => readFile(`/proc/net/${name}`, 'utf8').catch(() => '')),
  )
  const ports = new Map(
    tables
      .flatMap((table) => table.split('\n').map((line) => line.trim().split(/\s+/)))
      .filter(([, , , state]) => state === LISTEN_STATE)
      .map(([, address = '', , , , , , , , inode]) => [`socket:[${inode}]`, parseInt(address.slice(-4), 16)]),
  )
  const listeners: OpenPort[] = []
  for (const pid of pids) {
    const descriptors = await readdir(`/proc/${pid}/fd`).catch(() => [])
    const open = await Promise.all(descriptors.map((fd) => readlink(`/proc/${pid}/fd/${fd}`).catch(() => '')))
    for (const port of open.flatMap((file) => ports.get(file) ?? [])) listeners.push({ pid, port })
  }
  return listeners
}

/** From `lsof -Fpn`: a line for each process, then one for each of its sockets. */
export function parseLsof(listing: string): OpenPort[] {
  return listing.split(/^p/m).flatMap((block) =>
    [...block.matchAll(/^n.*:(\d+)$/gm)].map(([, port]) => ({
      pid: parseInt(block, 10),
      port: Number(port),
    })),
  )
}

/** The state's word is translated, so a listener is known by having no peer. */
export function parseNetstat(listing: string): OpenPort[] {
  return [...listing.matchAll(/TCP\s+\S+:(\d+)\s+\S+:0\s+\S+\s+(\d+)/g)].map(([, port, pid]) => ({
    pid: Number(pid),
    port: Number(port),
  }))
}

/** Another user's processes are not seen. */
export async function listenersAmong(pids: number[]): Promise<OpenPort[]> {
  if (process.platform === 'linux') return linuxListeners(pids)
  const all =
    process.platform === 'win32'
      ? parseNetstat(await outputOf(['netstat', '-ano']))
      : parseLsof(await outputOf(['lsof', '-nP', '-w', '-iTCP', '-sTCP:LISTEN', '-Fpn']))
  return all.filter(({ pid }) => pids.includes(pid))
}
