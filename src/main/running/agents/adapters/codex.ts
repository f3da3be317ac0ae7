import { PERMISSION_MODES } from '../../../../shared/methods/programs.ts'
import { MAX_INSTRUCTIONS_BYTES } from '../../../checkouts/bundles/index.ts'
import { option, PATIENCE_SECONDS, type Adapter, type LaunchRequest } from './adapter.ts'
import { CODEX_HOOKS, codexProtocol } from './codex-protocol.ts'
import { trustFor } from './codex-trust.ts'
import { codexConfigFor } from './own-config.ts'
import { offers } from './release.ts'

const MODES = {
  ask: ['--ask-for-approval=on-request'],
  edits: ['--ask-for-approval=on-request', '--sandbox=workspace-write'],
  auto: ['--approve-for-me'],
  bypass: ['--dangerously-bypass-approvals-and-sandbox'],
}
const WITHOUT_HOOKS =
  'This Codex does not take Spinney’s hooks: its prompts are answered in its terminal, and it has no resume and no usage.'

const asConfig = (pairs: string[]): string[] => pairs.flatMap((pair) => ['-c', pair])

function bundleSettings(request: LaunchRequest): string[] {
  const { cwd, members } = request
  if (members.length === 0) return []
  const { trustsMembers, writableRoots } = codexConfigFor(request)
  // As a root of its own, a member keeps the protection that the sandbox gives a repository's `.git`.
  const roots = [...writableRoots, ...members.map(({ path }) => path)]
  return [
    `sandbox_workspace_write.writable_roots=${JSON.stringify(roots)}`,
    // Each member's instructions get the room that one repository's would.
    `project_doc_max_bytes=${(members.length + 1) * MAX_INSTRUCTIONS_BYTES}`,
    ...(trustsMembers ? [`projects={${JSON.stringify(cwd)}={trust_level="trusted"}}`] : []),
  ]
}

export const codex: Adapter = {
  name: 'codex',
  label: 'Codex',
  program: 'codex',
  install: 'npm install -g @openai/codex',
  models: [],
  permissionModes: PERMISSION_MODES,
  limits: (release) => ({ lacksModes: offers(release, '--approve-for-me') ? [] : ['auto'] }),
  async launch(request) {
    const { task, model, mode, release, sessionId, url, hookCommand } = request
    const path = process.platform === 'win32' ? undefined : request.env.PATH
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
      // Its daemon would outlive the terminal, and serve other agents with this one's variables. A release that
      // has none rejects the option, but ignores the setting.
      ...(offers(release, '--no-daemon') ? ['--no-daemon'] : asConfig(['features.daemon_auto_start=false'])),
      ...MODES[mode],
      ...option('--model', model),
      ...asConfig(bundleSettings(request)),
      ...asConfig(server.map((pair) => `mcp_servers.spinney.${pair}`)),
      // It runs commands in a login shell, whose profile on Debian replaces the PATH that has `spinney` on it.
      ...asConfig(path ? [`shell_environment_policy.set.PATH=${JSON.stringify(path)}`] : []),
      ...(trust ? [...hooks, ...asConfig([`hooks.state=${trust}`])] : []),
      '--',
      ...[sessionId ?? '', task && (trust ? task : `${task}\n\n${request.briefing}`)].filter(Boolean),
    ]
    return { args, hooked: trust !== null, missing: trust ? [] : [WITHOUT_HOOKS] }
  },
  protocol: codexProtocol,
}
