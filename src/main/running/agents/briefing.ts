import { isReadOnly, memberName } from '../../../shared/members.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { oneLine } from '../../../shared/quoting.ts'
import { variablePart } from '../../checkouts/setup/index.ts'
import type { Environment } from '../../platform/system/index.ts'

export interface Workplace {
  worktree: Worktree
  /** Null for a member that is missing. */
  env: Environment | null
  databases: string[]
}

const branchPhrase = ({ branch }: Worktree): string =>
  branch === null ? 'a detached HEAD' : `the branch ${branch}`

function portRange(env: Environment): string {
  const first = Number(env.SPINNEY_PORT_FIRST)
  return `${first} to ${first + Number(env.SPINNEY_PORT_COUNT) - 1}`
}

function valuesOf(env: Environment, names: string[]): string {
  return names.map((name) => `$${name} is ${env[name]}`).join(', ')
}

const appPorts = (env: Environment): string[] =>
  Object.keys(env).filter((name) => /^SPINNEY_RUN_.+_PORT$/.test(name))

const notesOf = ({ preparation }: Worktree): string[] => (preparation.notes ?? []).map(oneLine)

function aboutCheckout({ worktree, env, databases }: Workplace & { env: Environment }): string[] {
  const { isMain, path, base } = worktree
  const on = branchPhrase(worktree)
  const data = `- This checkout has its own copy of the data, which its dotenv files name: ${databases.join(', ')}.`
  return [
    isMain
      ? `You run in Spinney, in the main checkout ${path}, on ${on}. Other agents work in this repository's worktrees.`
      : `You run in Spinney, in the Git worktree ${path}, on ${on}, whose base is ${base}. Other agents work in sibling worktrees at the same time.`,
    `- Change files only in this checkout, and stay on its branch.`,
    `- Ports ${portRange(env)} are yours; listen on no other. ${valuesOf(env, ['SPINNEY_PORT', ...appPorts(env)])}.`,
    ...(databases.length > 0 ? [data] : []),
    ...notesOf(worktree).map((note) => `- ${note}`),
  ]
}

/** One line. */
function aboutMemberPlace({ worktree, env, databases }: Workplace): string {
  const name = oneLine(memberName(worktree))
  if (!env) return `${name} is missing. Go on without it, and say so.`
  const ownApps = appPorts(env).filter((variable) =>
    variable.startsWith(`SPINNEY_RUN_${variablePart(name)}_`),
  )
  return [
    `${name}, in ${worktree.path}, on ${branchPhrase(worktree)}, whose base is ${worktree.base}.`,
    isReadOnly(worktree) &&
      'It is READ-ONLY: read it and run it, but change nothing, since none of it lands.',
    `Its ports are ${portRange(env)}${ownApps.length > 0 ? `: ${valuesOf(env, ownApps)}` : ''}.`,
    databases.length > 0 && `Its own copy of the data is ${databases.join(', ')}.`,
    ...notesOf(worktree),
  ]
    .filter(Boolean)
    .join(' ')
}

function aboutBundle(worktree: Worktree, workplaces: Workplace[]): string[] {
  return [
    `You run in Spinney, on one task that spans several Git repositories. Each has a worktree of its own in ${worktree.folder}, which is itself no repository. Other agents work on other tasks at the same time. In the order in which they land:`,
    ...workplaces.map((workplace, index) => `${index + 1}. ${aboutMemberPlace(workplace)}`),
    `- Change files only inside these worktrees, and stay on their branches. A file beside them belongs to no repository, and never lands. Commit in each one that you change. Follow each one's own AGENTS.md or CLAUDE.md.`,
    `- They are checked together and land together. Listen only on their ports.`,
    `- Your shell has the variables of ${oneLine(memberName(worktree))}. Run a command in another, with that one's, as \`spinney exec <name> -- <command>\`.`,
    `- Spinney's tools for apps, checks, updates, pushes, pull requests and landing act on all of them. Give a tool \`repository\` to aim it at one. The tool add_repository asks the user for another.`,
  ]
}

/** What every agent is told about the place that it works in. `workplaces` has each worktree of its task. */
export function briefingFor(worktree: Worktree, workplaces: Workplace[]): string {
  const [{ env, ...own }] = workplaces as [Workplace]
  const hasData = workplaces.some(({ databases }) => databases.length > 0)
  return [
    ...(worktree.members || !env ? aboutBundle(worktree, workplaces) : aboutCheckout({ ...own, env })),
    `- Any ${hasData ? 'other ' : ''}database, container or simulator that you need must be one of your own. Put ${worktree.id} ($SPINNEY_WORKTREE_ID) in its name.`,
    `- Other processes are not yours to stop. End only what you started, by its id, never by name or port.`,
    `- Run builds and whole test suites as \`spinney heavy -- <command>\`, which waits until the machine has room; never a server or a watcher. The tool run_checks, or \`spinney check\`, runs the project's own checks that way.`,
    `- Do not use \`git stash\`: all worktrees share one stash. Commit instead.`,
    `- Spinney's tools (the MCP server "spinney", or the \`spinney\` command) start this checkout's apps and read their logs, look at its Browser card, start side work in a new worktree, and notify the user.`,
  ].join('\n')
}
