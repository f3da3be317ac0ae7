import { readFileSync } from 'node:fs'
import { basename } from 'node:path'
import { pathToFileURL } from 'node:url'
import { parse } from 'jsonc-parser'
import { programPath } from '../../../platform/system/index.ts'
import { option, PATIENCE_SECONDS, type Adapter, type LaunchRequest } from './adapter.ts'
import { opencodeProtocol } from './opencode-protocol.ts'
import { isBefore, offers, type Release } from './release.ts'

const ASK_BEFORE = { ask: ['bash', 'edit'], edits: ['bash'], auto: ['bash'], bypass: [] }
const WITHOUT_PLUGIN =
  'Spinney’s plugin runs only in OpenCode 1. Without it, prompts are answered in the terminal, and there is no resume, last message or usage.'

interface Config {
  plugin?: unknown[]
  instructions?: unknown[]
  mcp?: object
  permission?: object
  model?: string
}

/** Version 2 keeps the command's name, and rejects a plugin for version 1. */
const takesPlugin = (release: Release): boolean => isBefore(release, '2.0.0')

function withPlugin({ writeFile }: LaunchRequest, own: Config): Config {
  // A copy, since OpenCode cannot read inside the packaged app.
  const source = programPath('opencode-plugin')
  const plugin = writeFile(basename(source), readFileSync(source, 'utf8'))
  return { plugin: [...(own.plugin ?? []), pathToFileURL(plugin).href] }
}

/** OpenCode allows everything unless told otherwise, and version 2 has no option for the model. */
function withoutPlugin({ mode, model }: LaunchRequest, own: Config): Config {
  const asks = Object.fromEntries(ASK_BEFORE[mode].map((tool) => [tool, 'ask']))
  return { permission: { ...asks, ...own.permission }, model: model ?? own.model }
}

export const opencode: Adapter = {
  name: 'opencode',
  label: 'OpenCode',
  program: 'opencode',
  install: 'npm install -g opencode-ai',
  models: [],
  // Its own --auto has no safeguard, and is the mode `bypass`.
  permissionModes: ['ask', 'edits', 'bypass'],
  limits: (release) => ({ missing: takesPlugin(release) ? [] : [WITHOUT_PLUGIN] }),
  launch(request) {
    const { task, model, mode, release, sessionId, briefing, env, url, token, writeFile } = request
    const hooked = takesPlugin(release)
    const own: Config = parse(env.OPENCODE_CONFIG_CONTENT ?? '') ?? {}
    const headers = { Authorization: `Bearer ${token}` }
    const config = {
      ...own,
      ...(hooked ? withPlugin : withoutPlugin)(request, own),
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
      // Its background service would serve this agent with another's variables.
      ...(offers(release, '--standalone') ? ['--standalone'] : []),
      ...option('--model', hooked ? model : null),
      ...option('--session', sessionId),
      ...option('--prompt', task),
    ]
    return {
      args,
      hooked,
      env: {
        OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
        SPINNEY_ASK_BEFORE: ASK_BEFORE[mode].join(' '),
      },
    }
  },
  protocol: opencodeProtocol,
}
