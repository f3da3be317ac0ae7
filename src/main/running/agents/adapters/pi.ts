import { readFileSync } from 'node:fs'
import { programPath } from '../../../platform/system/index.ts'
import type { Adapter } from './adapter.ts'
import { piProtocol } from './pi-protocol.ts'
import { isBefore } from './release.ts'

/** The first release with each. */
const SINCE = { settledEvent: '0.80.4', mcp: '0.99.0' }

export const pi: Adapter = {
  name: 'pi',
  label: 'Pi',
  program: 'pi',
  install: 'npm install -g @earendil-works/pi-coding-agent',
  models: [],
  // Pi itself asks about nothing and has no reviewer. Spinney's extension does the asking.
  permissionModes: ['ask', 'edits', 'bypass'],
  limits: (release) => ({
    missing: isBefore(release, SINCE.mcp)
      ? [`Before Pi ${SINCE.mcp}, it has Spinney’s tools only through the spinney command.`]
      : [],
  }),
  launch({ task, model, mode, release, sessionId, briefing, writeFile }) {
    // A copy, since Pi cannot read inside the packaged app.
    const extension = writeFile('spinney.js', readFileSync(programPath('pi-extension'), 'utf8'))
    const args = [
      // It takes no `--name=value`.
      ...['--extension', extension, '--append-system-prompt', writeFile('briefing.md', briefing)],
      ...(model ? ['--model', model] : []),
      ...(sessionId ? ['--session', sessionId] : []),
      // Older releases know no `--`, and even after it an @ names a file.
      ...(task ? [task.replace(/^(?=[-@/])/, 'Task: ')] : []),
    ]
    const end = isBefore(release, SINCE.settledEvent) ? 'agent_end' : 'agent_settled'
    return { args, hooked: true, env: { SPINNEY_PERMISSION_MODE: mode, SPINNEY_END_EVENT: end } }
  },
  protocol: piProtocol,
}
