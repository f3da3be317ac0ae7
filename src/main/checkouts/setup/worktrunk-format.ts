// Worktrunk's hooks as a setup. It fills its `{{ … }}` templates into the command's text; here each becomes a
// variable, so that no branch name is ever shell text.
import { z } from 'zod'
import type { App } from '../../../shared/methods/setup.ts'
import { firstLine } from '../../../shared/text.ts'
import { Text } from './fields.ts'
import { AppName, checkApps } from './native-format.ts'
import { appOf, type Translated } from './setup.ts'
import { WORKTRUNK_PORTS } from './variables.ts'

interface Command {
  name: string
  text: string
}

const VARIABLES: Record<string, string> = {
  branch: 'SPINNEY_BRANCH',
  'branch|sanitize': 'WORKTRUNK_SANITIZED_BRANCH',
  'branch|sanitize_db': 'SPINNEY_WORKTREE_ID',
  'branch|sanitize_hash': 'SPINNEY_WORKTREE_ID',
  'branch|hash_port': 'SPINNEY_PORT_FIRST',
  worktree_path: 'SPINNEY_WORKTREE_PATH',
  worktree: 'SPINNEY_WORKTREE_PATH',
  cwd: 'SPINNEY_WORKTREE_PATH',
  worktree_name: 'WORKTRUNK_WORKTREE_NAME',
  repo: 'WORKTRUNK_REPO',
  repo_path: 'SPINNEY_ROOT_PATH',
  repo_root: 'SPINNEY_ROOT_PATH',
  primary_worktree_path: 'SPINNEY_ROOT_PATH',
  base_worktree_path: 'SPINNEY_ROOT_PATH',
  base: 'SPINNEY_BASE',
  target: 'SPINNEY_BASE',
  default_branch: 'SPINNEY_BASE',
}
const TOKEN = /\{\{(.*?)\}\}|\{%|\\.|['"]/gs
const COPIES_IGNORED = /^wt step copy-ignored$/
/** Worktrunk runs these hooks in the background and never waits, so only the words tell a server from a build. */
const KEEPS_RUNNING = /(^|[\s:])(dev|serve|server|runserver|watch|start)($|[\s:])/

const Table = z
  .record(AppName, Text)
  .transform((table) => Object.entries(table).map(([name, text]): Command => ({ name, text })))
const Single = Text.transform((text): Command[] => [{ name: 'app', text }])
const Hook = z
  .union([Single, Table, z.array(z.union([Single, Table])).transform((stages) => stages.flat())])
  .transform((commands) => commands.filter(({ text }) => text))
  .default([])

/** Null if it holds a template that has no counterpart here. `ports` collects the expressions that name a port. */
function withVariables(text: string, ports: string[]): string | null {
  let quote = ''
  let understood = true
  const result = text.replace(TOKEN, (token, template: string | undefined) => {
    if (token === '{%') understood = false
    if (token === quote) quote = ''
    else if (!quote && (token === '"' || token === "'")) quote = token
    if (template === undefined) return token
    const expression = template.replace(/\s+/g, '')
    const known = Object.hasOwn(VARIABLES, expression) ? VARIABLES[expression] : undefined
    if (!known && expression.endsWith('|hash_port') && !ports.includes(expression)) ports.push(expression)
    const name = known ?? WORKTRUNK_PORTS[ports.indexOf(expression)]
    if (!name) understood = false
    if (quote === '"') return `\${${name}}`
    return `${quote}"\${${name}}"${quote}`
  })
  return understood ? result : null
}

export const worktrunk = (exists: (file: string) => boolean): z.ZodType<Translated> =>
  z
    .strictObject({
      'post-create': Hook,
      'pre-start': Hook,
      'post-start': Hook,
      'pre-merge': Hook,
      'pre-remove': Hook,
      'post-remove': Hook,
    })
    .transform((hooks, context) => {
      const ports: string[] = []
      const warnings: string[] = []
      const translate = (commands: Command[]): Command[] =>
        commands.flatMap(({ name, text: written }) => {
          if (COPIES_IGNORED.test(written)) return []
          const text = withVariables(written.replace(/^wt step tether -- /, ''), ports)
          if (text !== null && !/^wt\s/.test(text)) return [{ name, text }]
          warnings.push(`Spinney does not run \`${firstLine(written, 80)}\`, which needs Worktrunk itself.`)
          return []
        })
      const texts = (commands: Command[]): string[] => commands.map(({ text }) => text)
      const blocking = [...hooks['post-create'], ...hooks['pre-start']]
      const copiesAll = [...blocking, ...hooks['post-start']].some(({ text }) => COPIES_IGNORED.test(text))
      const first = translate(blocking)
      const background = translate(hooks['post-start'])
      const lasting = background.filter(({ name, text }) => KEEPS_RUNNING.test(`${name} ${text}`))
      const run = lasting.flatMap(({ name, text }): App[] => appOf([text], name))
      checkApps(run, context)
      return {
        dialect: 'worktrunk',
        separateShells: true,
        patterns: copiesAll && !exists('.worktreeinclude') ? ['*'] : [],
        setup: texts([...first, ...background.filter((command) => !lasting.includes(command))]),
        run,
        checks: texts(translate(hooks['pre-merge'])),
        cleanup: [
          ...texts(translate(hooks['pre-remove'])),
          // Its failure never stops a removal there.
          ...texts(translate(hooks['post-remove'])).map((text) => `(${text}\n) || true`),
        ],
        warnings,
      }
    })
