import { sep } from 'node:path'
import { PERMISSION_MODES } from '../../../../shared/methods/programs.ts'
import { isInside } from '../../../platform/system/index.ts'
import { option, PATIENCE_SECONDS, type Adapter } from './adapter.ts'
import { CLAUDE_HOOKS, claudeProtocol } from './claude-protocol.ts'
import { claudeTrustsMembers } from './own-config.ts'
import { isAtLeast, isBefore, type Release } from './release.ts'

/** Left to itself, it decides permissions without asking. Newer releases call `default` "manual", and take both. */
const MODES = { ask: 'default', edits: 'acceptEdits', auto: 'auto', bypass: 'bypassPermissions' }
/** The first release with each. An older one drops all of the settings for one hook that it does not know. */
const SINCE = { permissionHook: '2.0.45', httpHooks: '2.1.63', failureHook: '2.1.78', auto: '2.1.111' }

/** In its rules a path from the root starts with two slashes, and a drive is a folder. */
function absolutePattern(path: string): string {
  const posix = path
    .replaceAll(sep, '/')
    .replace(/^(\w):/, (_drive, letter: string) => `/${letter.toLowerCase()}`)
  return `/${posix.replace(/[[\]*?]/g, '\\$&')}`
}

function hooksOf(release: Release): string[] {
  return CLAUDE_HOOKS.filter((name) => {
    if (name === 'StopFailure') return isAtLeast(release, SINCE.failureHook)
    return name !== 'PermissionRequest' || !isBefore(release, SINCE.permissionHook)
  })
}

export const claude: Adapter = {
  name: 'claude',
  label: 'Claude Code',
  program: 'claude',
  install: 'npm install -g @anthropic-ai/claude-code',
  models: ['opus', 'sonnet', 'haiku'],
  permissionModes: PERMISSION_MODES,
  limits: (release) => ({
    lacksModes: isAtLeast(release, SINCE.auto) ? [] : ['auto'],
    missing: isBefore(release, SINCE.permissionHook)
      ? [`Before Claude Code ${SINCE.permissionHook}, a permission can be given only in its terminal.`]
      : [],
  }),
  launch(request) {
    const { task, model, mode, release, sessionId, members, url, token, hookCommand, mailbox, writeFile } =
      request
    const headers = { Authorization: `Bearer ${token}` }
    const way = isAtLeast(release, SINCE.httpHooks)
      ? { type: 'http', url: `${url}/hook`, headers }
      : { type: 'command', command: hookCommand }
    const handlers = [{ hooks: [{ ...way, timeout: PATIENCE_SECONDS }] }]
    const settings = {
      permissions: {
        allow: ['mcp__spinney'],
        deny: members
          .filter(({ readOnly }) => readOnly)
          .map(({ path }) => `Edit(${absolutePattern(path)}/**)`),
        // For one that was moved away from the others.
        additionalDirectories: members.map(({ path }) => path).filter((path) => !isInside(request.cwd, path)),
      },
      // This counts only if the user has switched its sandbox on.
      sandbox: { filesystem: { allowWrite: [`/${mailbox}`] } },
      hooks: {
        ...Object.fromEntries(hooksOf(release).map((name) => [name, handlers])),
        // This one fires only as a command.
        SessionStart: [{ hooks: [{ type: 'command', command: hookCommand }] }],
      },
    }
    // Without `alwaysLoad` the model would have to search for each tool first.
    const servers = {
      mcpServers: { spinney: { type: 'http', url: `${url}/mcp`, headers, alwaysLoad: true } },
    }
    const args = [
      `--permission-mode=${mode === 'ask' && release.help.includes('"manual"') ? 'manual' : MODES[mode]}`,
      ...option('--model', model),
      ...option('--resume', sessionId),
      ...['--settings', writeFile('settings.json', JSON.stringify(settings))],
      ...['--mcp-config', writeFile('mcp.json', JSON.stringify(servers))],
      ...(task ? ['--', task] : []),
    ]
    // The one way to have it trust a folder without writing to the user's config.
    return {
      args,
      hooked: true,
      env: claudeTrustsMembers(request) ? { CLAUDE_CODE_SANDBOXED: '1' } : undefined,
    }
  },
  protocol: claudeProtocol,
}
