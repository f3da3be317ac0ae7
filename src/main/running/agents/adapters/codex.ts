import { PERMISSION_MODES } from '../../../../shared/methods/programs.ts'
import { option, PATIENCE_SECONDS, type Adapter } from './adapter.ts'
import { CODEX_HOOKS, codexProtocol } from './codex-protocol.ts'
import { trustFor } from './codex-trust.ts'

const MODES = {
  ask: ['--ask-for-approval=on-request'],
  edits: ['--ask-for-approval=on-request', '--sandbox=workspace-write'],
  bypass: ['--dangerously-bypass-approvals-and-sandbox'],
}

const asConfig = (pairs: string[]): string[] => pairs.flatMap((pair) => ['-c', pair])

export const codex: Adapter = {
  name: 'codex',
  label: 'Codex',
  program: 'codex',
  install: 'npm install -g @openai/codex',
  models: [],
  permissionModes: PERMISSION_MODES,
  async launch(request) {
    const { task, model, mode, sessionId, url, hookCommand } = request
    const hooks = asConfig(
      CODEX_HOOKS.map(
        (name) => `hooks.${name}=[{hooks=[{type="command",command=${JSON.stringify(hookCommand)}}]}]`,
      ),
    )
    const trust = await trustFor(hooks, request)
    const server = [
      `url="${url}/mcp"`,
      'bearer_token_env_var="SPINNEY_AGENT_TOKEN"',
      'default_tools_approval_mode="approve"',
      `tool_timeout_sec=${PATIENCE_SECONDS}`,
    ]
    const args = [
      ...(sessionId ? ['resume'] : []),
      // Its daemon would outlive the terminal, and serve other agents with this one's variables.
      '--no-daemon',
      ...MODES[mode],
      ...option('--model', model),
      ...asConfig(server.map((pair) => `mcp_servers.spinney.${pair}`)),
      ...(trust ? [...hooks, ...asConfig([`hooks.state=${trust}`])] : []),
      '--',
      ...[sessionId ?? '', task].filter(Boolean),
    ]
    return { args, hooked: trust !== null }
  },
  protocol: codexProtocol,
}
