// Codex runs a hook only if its hash is trusted. It tells the hashes itself, so that only Spinney's hooks gain trust.
import { spawn } from 'node:child_process'
import { createInterface } from 'node:readline'
import { z } from 'zod'
import { resolveArgv } from '../../../platform/system/index.ts'
import type { LaunchRequest } from './adapter.ts'

const TIME_LIMIT_MS = 20_000

const Listed = z.object({
  data: z.array(z.object({ hooks: z.array(z.object({ key: z.string(), currentHash: z.string() })) })),
})

/** The value for `hooks.state` that trusts the hooks in `config`; null if this Codex would not say. */
export async function trustFor(config: string[], { env, cwd }: LaunchRequest): Promise<string | null> {
  const [file, ...args] = resolveArgv(['codex', ...config, 'app-server'], env) ?? []
  if (!file) return null
  const server = spawn(file, args, {
    env,
    cwd,
    timeout: TIME_LIMIT_MS,
    stdio: ['pipe', 'pipe', 'ignore'],
    windowsHide: true,
  })
  for (const source of [server, server.stdin]) source.on('error', () => {})
  const send = (message: object): void => void server.stdin.write(`${JSON.stringify(message)}\n`)
  try {
    send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'spinney', version: '1' } } })
    for await (const line of createInterface(server.stdout)) {
      const { id, result }: { id?: number; result?: unknown } = JSON.parse(line)
      if (id === 1) send({ id: 2, method: 'hooks/list', params: { cwds: [cwd] } })
      if (id !== 2) continue
      const own = Listed.parse(result)
        .data.flatMap(({ hooks }) => hooks)
        .filter(({ key }) => key.includes('<session-flags>'))
      const entries = own.map(
        ({ key, currentHash }) => `${JSON.stringify(key)}={trusted_hash="${currentHash}"}`,
      )
      return entries.length > 0 ? `{${entries.join(',')}}` : null
    }
    return null
  } catch {
    return null
  } finally {
    server.stdin.end()
    server.kill()
  }
}
