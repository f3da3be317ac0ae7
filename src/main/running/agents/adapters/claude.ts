import { PERMISSION_MODES } from '../../../../shared/methods/programs.ts'
import { option, PATIENCE_SECONDS, type Adapter } from './adapter.ts'
import { CLAUDE_HOOKS, claudeProtocol } from './claude-protocol.ts'

/** Left to itself, it decides permissions without asking. */
const MODES = { ask: 'manual', edits: 'acceptEdits', bypass: 'bypassPermissions' }

export const claude: Adapter = {
  name: 'claude',
  label: 'Claude Code',
  program: 'claude',
  install: 'npm install -g @anthropic-ai/claude-code',
  models: ['opus', 'sonnet', 'haiku'],
  permissionModes: PERMISSION_MODES,
  launch({ task, model, mode, sessionId, url, token, hookCommand, writeFile }) {
    const headers = { Authorization: `Bearer ${token}` }
    const overHttp = [{ hooks: [{ type: 'http', url: `${url}/hook`, headers, timeout: PATIENCE_SECONDS }] }]
    const settings = {
      permissions: { allow: ['mcp__spinney'] },
      hooks: {
        ...Object.fromEntries(CLAUDE_HOOKS.map((name) => [name, overHttp])),
        // This one fires only as a command.
        SessionStart: [{ hooks: [{ type: 'command', command: hookCommand }] }],
      },
    }
    // Without `alwaysLoad` the model would have to search for each tool first.
    const servers = {
      mcpServers: { spinney: { type: 'http', url: `${url}/mcp`, headers, alwaysLoad: true } },
    }
    const args = [
      `--permission-mode=${MODES[mode]}`,
      ...option('--model', model),
      ...option('--resume', sessionId),
      ...['--settings', writeFile('settings.json', JSON.stringify(settings))],
      ...['--mcp-config', writeFile('mcp.json', JSON.stringify(servers))],
      ...(task ? ['--', task] : []),
    ]
    return { args, hooked: true }
  },
  protocol: claudeProtocol,
}
