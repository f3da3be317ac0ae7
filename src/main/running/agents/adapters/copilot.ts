import { dirname } from 'node:path'
import { PERMISSION_MODES } from '../../../../shared/methods/programs.ts'
import { option, PATIENCE_SECONDS, type Adapter, type LaunchRequest } from './adapter.ts'
import { COPILOT_HOOKS, copilotProtocol } from './copilot-protocol.ts'
import { offers } from './release.ts'

const MODES = {
  ask: [],
  edits: ['--allow-tool=write'],
  // Never beside --allow-all-tools, which would hold wherever the judge does not engage.
  auto: ['--experimental', '--assisted-approval'],
  bypass: ['--allow-all-tools'],
}
/** Its permission hook fires before its own rules, so it is given only for what the mode may ask about. */
const SHELLS = 'bash|powershell'
const MAY_ASK = { ask: `${SHELLS}|edit`, edits: SHELLS, auto: `${SHELLS}|edit`, bypass: null }
const WITHOUT_HOOKS =
  'This Copilot takes no hooks from Spinney: its prompts are answered in its terminal, and it has no resume and no usage.'

/** Hooks can be given for one launch only as a plugin. Returns its folder. */
function writePlugin({ mode, hookCommand: command, writeFile }: LaunchRequest): string {
  const handler = { type: 'command', command, timeoutSec: PATIENCE_SECONDS }
  const hooks = {
    ...Object.fromEntries(COPILOT_HOOKS.map((name) => [name, [handler]])),
    ...(MAY_ASK[mode] && { permissionRequest: [{ ...handler, matcher: MAY_ASK[mode] }] }),
  }
  writeFile('plugin/hooks.json', JSON.stringify({ version: 1, hooks }))
  return dirname(writeFile('plugin/plugin.json', JSON.stringify({ name: 'spinney', hooks: 'hooks.json' })))
}

export const copilot: Adapter = {
  name: 'copilot',
  label: 'Copilot',
  program: 'copilot',
  install: 'npm install -g @github/copilot',
  models: [],
  permissionModes: PERMISSION_MODES,
  limits: (release) => ({
    lacksModes: offers(release, '--assisted-approval') ? [] : ['auto'],
    missing: offers(release, '--plugin-dir') ? [] : [WITHOUT_HOOKS],
  }),
  launch(request) {
    const { task, model, mode, release, sessionId, briefing, url, token, writeFile } = request
    const hooked = offers(release, '--plugin-dir')
    const headers = { Authorization: `Bearer ${token}` }
    const spinney = {
      type: 'http',
      url: `${url}/mcp`,
      headers,
      tools: ['*'],
      timeout: PATIENCE_SECONDS * 1000,
    }
    const servers = writeFile('mcp.json', JSON.stringify({ mcpServers: { spinney } }))
    const args = [
      ...MODES[mode],
      ...option('--model', model),
      ...option('--resume', sessionId),
      ...option('--plugin-dir', hooked ? writePlugin(request) : null),
      `--additional-mcp-config=@${servers}`,
      '--allow-tool=spinney',
      ...option('--interactive', task && (hooked ? task : `${task}\n\n${briefing}`)),
    ]
    return { args, hooked }
  },
  protocol: copilotProtocol,
}
