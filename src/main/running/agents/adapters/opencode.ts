import { readFileSync } from 'node:fs'
import { basename } from 'node:path'
import { pathToFileURL } from 'node:url'
import { parse } from 'jsonc-parser'
import { PERMISSION_MODES } from '../../../../shared/methods/programs.ts'
import { programPath } from '../../../platform/system/index.ts'
import { option, PATIENCE_SECONDS, type Adapter } from './adapter.ts'
import { opencodeProtocol } from './opencode-protocol.ts'

const ASK_BEFORE = { ask: 'bash edit', edits: 'bash', bypass: '' }

export const opencode: Adapter = {
  name: 'opencode',
  label: 'OpenCode',
  program: 'opencode',
  install: 'npm install -g opencode-ai',
  models: [],
  permissionModes: PERMISSION_MODES,
  launch({ task, model, mode, sessionId, briefing, env, url, token, writeFile }) {
    // A copy, since OpenCode cannot read inside the packaged app.
    const source = programPath('opencode-plugin')
    const plugin = writeFile(basename(source), readFileSync(source, 'utf8'))
    const own: { plugin?: unknown[]; instructions?: unknown[]; mcp?: object } =
      parse(env.OPENCODE_CONFIG_CONTENT ?? '') ?? {}
    const headers = { Authorization: `Bearer ${token}` }
    const config = {
      ...own,
      plugin: [...(own.plugin ?? []), pathToFileURL(plugin).href],
      instructions: [...(own.instructions ?? []), writeFile('briefing.md', briefing)],
      mcp: {
        ...own.mcp,
        spinney: {
          type: 'remote',
          url: `${url}/mcp`,
          oauth: false,
          headers,
          timeout: PATIENCE_SECONDS * 1000,
        },
      },
    }
    const args = [
      ...(mode === 'bypass' ? ['--auto'] : []),
      ...option('--model', model),
      ...option('--session', sessionId),
      ...option('--prompt', task),
    ]
    return {
      args,
      hooked: true,
      env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(config), SPINNEY_ASK_BEFORE: ASK_BEFORE[mode] },
    }
  },
  protocol: opencodeProtocol,
}
