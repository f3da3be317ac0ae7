// Gemini takes hooks and MCP servers from no flag, only from a file in the checkout. Spinney writes one only where
// there is none, beside a .gitignore that hides them both, and removes them afterwards.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { isTaken } from '../../../platform/system/index.ts'
import { option, PATIENCE_SECONDS, type Adapter, type LaunchRequest } from './adapter.ts'
import { GEMINI_HOOKS, geminiProtocol } from './gemini-protocol.ts'

const MODES = { ask: 'default', edits: 'auto_edit', auto: 'auto_edit', bypass: 'yolo' }
const IGNORE = '# Written by Spinney while Gemini runs here.\n/.gitignore\n/settings.json\n'
const WITHOUT_HOOKS =
  'The checkout has Gemini settings of its own, so Gemini runs without Spinney’s MCP tools, resume and usage.'

function filesIn(cwd: string): { folder: string; settings: string; ignore: string; ours: boolean } {
  const folder = join(cwd, '.gemini')
  const ignore = join(folder, '.gitignore')
  const ours = existsSync(ignore) && readFileSync(ignore, 'utf8') === IGNORE
  return { folder, ignore, ours, settings: join(folder, 'settings.json') }
}

/** False if the checkout has files of its own there. */
function writeSettings({ cwd, url, hookCommand }: LaunchRequest): boolean {
  const { folder, settings, ignore, ours } = filesIn(cwd)
  if (!ours && (isTaken(settings) || isTaken(ignore))) return false
  // Gemini fills the variable in, so two agents can share the file.
  const headers = { Authorization: 'Bearer ${SPINNEY_AGENT_TOKEN}' }
  const content = {
    mcpServers: {
      spinney: { httpUrl: `${url}/mcp`, headers, trust: true, timeout: PATIENCE_SECONDS * 1000 },
    },
    hooks: Object.fromEntries(
      GEMINI_HOOKS.map((name) => [name, [{ hooks: [{ type: 'command', command: hookCommand }] }]]),
    ),
  }
  mkdirSync(folder, { recursive: true })
  writeFileSync(ignore, IGNORE)
  writeFileSync(settings, JSON.stringify(content, null, 2))
  return true
}

export const gemini: Adapter = {
  name: 'gemini',
  label: 'Gemini',
  program: 'gemini',
  install: 'npm install -g @google/gemini-cli',
  models: ['pro', 'flash'],
  permissionModes: ['ask', 'edits', 'bypass'],
  launch(request) {
    const { task, model, mode, sessionId, briefing } = request
    const hooked = writeSettings(request)
    const args = [
      `--approval-mode=${MODES[mode]}`,
      ...option('--model', model),
      ...option('--resume', sessionId),
      ...option('--prompt-interactive', task && (hooked ? task : `${task}\n\n${briefing}`)),
    ]
    return { args, hooked, missing: hooked ? [] : [WITHOUT_HOOKS] }
  },
  tidy(cwd) {
    const { folder, settings, ignore, ours } = filesIn(cwd)
    if (!ours) return
    for (const file of [settings, ignore]) rmSync(file, { force: true })
    if (readdirSync(folder).length === 0) rmdirSync(folder)
  },
  protocol: geminiProtocol,
}
