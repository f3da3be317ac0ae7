// What the user's own config of Claude Code and Codex says. It is only read, and one that cannot be read grants nothing.
// Both keep their trust by repository, and a bundle's folder is none. It holds only its members, so it is trusted
// for one launch where the user has trusted every one of those. Otherwise Claude Code asks, and Codex only reads.
import { readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { parse as parseToml } from 'smol-toml'
import { z } from 'zod'
import type { Environment } from '../../../platform/system/index.ts'
import type { LaunchRequest } from './adapter.ts'

const ClaudeConfig = z.object({
  projects: z.record(z.string(), z.object({ hasTrustDialogAccepted: z.boolean().optional() })),
})
const CodexConfig = z.object({
  projects: z.record(z.string(), z.object({ trust_level: z.string().optional() })).optional(),
  sandbox_workspace_write: z.object({ writable_roots: z.array(z.string()).optional() }).optional(),
})

function readConfig<Config>(
  file: string,
  parse: (text: string) => unknown,
  schema: z.ZodType<Config>,
): Config | null {
  try {
    return schema.parse(parse(readFileSync(file, 'utf8')))
  } catch {
    return null
  }
}

function areAllAmong({ members }: LaunchRequest, trusted: string[]): boolean {
  return members.every(({ mainCheckout }) => trusted.some((folder) => resolve(folder) === mainCheckout))
}

const homeIn = (env: Environment): string => env.HOME ?? env.USERPROFILE ?? homedir()

export function claudeTrustsMembers(request: LaunchRequest): boolean {
  if (request.members.length === 0) return false
  const file = join(request.env.CLAUDE_CONFIG_DIR ?? homeIn(request.env), '.claude.json')
  const projects = readConfig(file, JSON.parse, ClaudeConfig)?.projects ?? {}
  return areAllAmong(
    request,
    Object.keys(projects).filter((folder) => projects[folder]?.hasTrustDialogAccepted),
  )
}

export function codexConfigFor(request: LaunchRequest): { trustsMembers: boolean; writableRoots: string[] } {
  const file = join(request.env.CODEX_HOME ?? join(homeIn(request.env), '.codex'), 'config.toml')
  const { projects = {}, sandbox_workspace_write: sandbox } = readConfig(file, parseToml, CodexConfig) ?? {}
  const trusted = Object.keys(projects).filter((folder) => projects[folder]?.trust_level === 'trusted')
  return { trustsMembers: areAllAmong(request, trusted), writableRoots: sandbox?.writable_roots ?? [] }
}
