import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { parse } from 'jsonc-parser'
import { PERMISSION_MODES } from '../../../../shared/methods/programs.ts'
import type { Environment } from '../../../platform/system/index.ts'
import { option, PATIENCE_SECONDS, type Adapter } from './adapter.ts'
import { QWEN_HOOKS, qwenProtocol } from './qwen-protocol.ts'
import { isAtLeast } from './release.ts'

const MODES = { ask: 'default', edits: 'auto-edit', auto: 'auto', bypass: 'yolo' }
/** The first release with the mode `auto`. Hooks were on by default by then. */
const SINCE = '0.16.0'
const WITHOUT_HOOKS = `Spinney follows Qwen Code from ${SINCE} on. With this one, prompts are answered in its terminal, and there are no MCP tools, resume or usage.`

const SYSTEM_FOLDER =
  { darwin: '/Library/Application Support/QwenCode', win32: 'C:\\ProgramData\\qwen-code' }[
    process.platform as string
  ] ?? '/etc/qwen-code'

/** Hooks can be given for one launch only in the place of the machine's defaults, so those are carried over. */
function systemDefaults(env: Environment): { hooks?: Record<string, unknown[]> } {
  const { QWEN_CODE_SYSTEM_DEFAULTS_PATH: named, QWEN_CODE_SYSTEM_SETTINGS_PATH: settings } = env
  const path = named ?? join(settings ? dirname(settings) : SYSTEM_FOLDER, 'system-defaults.json')
  return (existsSync(path) && parse(readFileSync(path, 'utf8'))) || {}
}

export const qwen: Adapter = {
  name: 'qwen',
  label: 'Qwen Code',
  program: 'qwen',
  install: 'npm install -g @qwen-code/qwen-code',
  models: [],
  permissionModes: PERMISSION_MODES,
  limits: (release) => (isAtLeast(release, SINCE) ? {} : { lacksModes: ['auto'], missing: [WITHOUT_HOOKS] }),
  launch({ task, model, mode, release, sessionId, briefing, env, url, token, hookCommand, writeFile }) {
    const args = [`--approval-mode=${MODES[mode]}`, ...option('--model', model)]
    if (!isAtLeast(release, SINCE))
      return { args: [...args, ...option('--prompt-interactive', task && `${task}\n\n${briefing}`)] }

    // A timeout of 1000 or more counts in milliseconds.
    const timeout = PATIENCE_SECONDS * 1000
    const own = systemDefaults(env)
    const handler = { hooks: [{ type: 'command', command: hookCommand, timeout }] }
    const hooks = Object.fromEntries(
      QWEN_HOOKS.map((name) => [name, [...(own.hooks?.[name] ?? []), handler]]),
    )
    const defaults = writeFile('defaults.json', JSON.stringify({ ...own, hooks: { ...own.hooks, ...hooks } }))
    const headers = { Authorization: `Bearer ${token}` }
    const spinney = { httpUrl: `${url}/mcp`, headers, trust: true, timeout, alwaysLoadTools: true }
    args.push(
      `--mcp-config=${writeFile('mcp.json', JSON.stringify({ mcpServers: { spinney } }))}`,
      ...option('--resume', sessionId),
      ...option('--prompt-interactive', task),
    )
    // Otherwise it may begin the task before it has Spinney's tools.
    const toolsFirst = task ? { QWEN_CODE_LEGACY_MCP_BLOCKING: '1' } : undefined
    return { args, hooked: true, env: { QWEN_CODE_SYSTEM_DEFAULTS_PATH: defaults, ...toolsFirst } }
  },
  protocol: qwenProtocol,
}
