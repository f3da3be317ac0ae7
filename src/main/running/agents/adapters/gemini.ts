// Gemini takes hooks and MCP servers from no flag, only from a file in the checkout. Spinney writes one only where
// there is none, beside a .gitignore that hides them both, and removes them afterwards.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { PERMISSION_MODES } from '../../../../shared/methods/agents.ts'
import type { Glance } from '../../../../shared/terminal-host.ts'
import { isTaken } from '../../../platform/system/index.ts'
import {
  option,
  PATIENCE_SECONDS,
  type Adapter,
  type LaunchRequest,
  type Screen,
  type TranscriptEntry,
} from './adapter.ts'
import { errorSentence, readHook } from './hooks.ts'
import { ESCAPE, footOf, readDialog } from './screens.ts'

const MODES = { ask: 'default', edits: 'auto_edit', bypass: 'yolo' }
const HOOKS = ['SessionStart', 'BeforeAgent', 'BeforeTool', 'AfterAgent']
const IGNORE = '# Written by Spinney while Gemini runs here.\n/.gitignore\n/settings.json\n'

const Tokens = z.number().catch(0)
const Line = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('gemini'),
    id: z.string(),
    model: z.string(),
    tokens: z.object({ input: Tokens, output: Tokens, cached: Tokens, thoughts: Tokens }),
  }),
  z.object({ type: z.literal('user') }),
  z.object({ type: z.literal('error'), content: z.string() }),
])

function readTranscript(line: unknown): TranscriptEntry {
  const entry = Line.safeParse(line).data
  if (!entry) return {}
  if (entry.type === 'user') return { failure: null }
  if (entry.type === 'error') return { failure: errorSentence(entry.content) }
  const { input, output, cached, thoughts } = entry.tokens
  const tokens = { input: input - cached, output: output + thoughts, cacheRead: cached }
  return { usage: [{ id: entry.id, model: entry.model, ...tokens }] }
}

function readScreen(glance: Glance): Screen {
  const atPrompt = /^ [>*] $/.test(glance.beforeCursor)
  const asks = glance.title.startsWith('✋') || (!atPrompt && /│ ● \d\. /.test(footOf(glance, 8)))
  const keys = /1\. Allow once/.test(footOf(glance, 8)) ? { allow: '1', deny: ESCAPE } : undefined
  return {
    busy: /^[✦⏲]/.test(glance.title),
    atPrompt: atPrompt && !asks,
    dialog: asks ? { ...readDialog(glance, /^ ?╭/), keys } : null,
  }
}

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
      HOOKS.map((name) => [name, [{ hooks: [{ type: 'command', command: hookCommand }] }]]),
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
  permissionModes: PERMISSION_MODES,
  launch(request) {
    const { task, model, mode, sessionId, briefing } = request
    const hooked = writeSettings(request)
    const args = [
      `--approval-mode=${MODES[mode]}`,
      ...option('--model', model),
      ...option('--resume', sessionId),
      ...option('--prompt-interactive', task && (hooked ? task : `${task}\n\n${briefing}`)),
    ]
    return { args, hooked }
  },
  tidy(cwd) {
    const { folder, settings, ignore, ours } = filesIn(cwd)
    if (!ours) return
    for (const file of [settings, ignore]) rmSync(file, { force: true })
    if (readdirSync(folder).length === 0) rmdirSync(folder)
  },
  protocol: {
    readHook,
    readScreen,
    holdsPrompts: false,
    promptsEarly: true,
    transcript: { read: readTranscript },
  },
}
