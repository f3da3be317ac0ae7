import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { oneLine } from '../../../shared/quoting.ts'
import type { Environment } from '../../platform/system/index.ts'

/** What every agent is told about the place that it works in. */
export function briefingFor(
  { isMain, path, branch, base, preparation }: Worktree,
  env: Environment,
  databases: string[],
): string {
  const first = Number(env.SPINNEY_PORT_FIRST)
  const last = first + Number(env.SPINNEY_PORT_COUNT) - 1
  const on = branch === null ? 'a detached HEAD' : `the branch ${branch}`
  const apps = Object.keys(env).filter((name) => /^SPINNEY_RUN_.+_PORT$/.test(name))
  return [
    isMain
      ? `You run in Spinney, in the main checkout ${path}, on ${on}. Other agents work in this repository's worktrees.`
      : `You run in Spinney, in the Git worktree ${path}, on ${on}, whose base is ${base}. Other agents work in sibling worktrees at the same time.`,
    `- Change files only in this checkout, and stay on its branch.`,
    `- Ports ${first} to ${last} are yours; listen on no other. ${['SPINNEY_PORT', ...apps].map((name) => `$${name} is ${env[name]}`).join(', ')}.`,
    ...(databases.length > 0
      ? [
          `- This checkout has its own copy of the data, which its dotenv files name: ${databases.join(', ')}.`,
        ]
      : []),
    ...(preparation.notes ?? []).map((note) => `- ${oneLine(note)}`),
    `- Any ${databases.length > 0 ? 'other ' : ''}database, container or simulator that you need must be one of your own. Put ${env.SPINNEY_WORKTREE_ID} ($SPINNEY_WORKTREE_ID) in its name.`,
    `- Other processes are not yours to stop. End only what you started, by its id, never by name or port.`,
    `- Run builds and whole test suites as \`spinney heavy -- <command>\`, which waits until the machine has room; never a server or a watcher. The tool run_checks, or \`spinney check\`, runs the project's own checks that way.`,
    `- Do not use \`git stash\`: all worktrees share one stash. Commit instead.`,
    `- Spinney's tools (the MCP server "spinney", or the \`spinney\` command) start this checkout's apps and read their logs, look at its Browser card, start side work in a new worktree, and notify the user.`,
  ].join('\n')
}
