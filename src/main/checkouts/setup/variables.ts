import { basename } from 'node:path'
import type { Environment } from '../../platform/system/index.ts'
import type { Dialect, Setup } from './setup.ts'

export const variablePart = (name: string): string => name.toUpperCase().replace(/[^A-Z0-9]/gu, '_')

export function appPortVariable(appName: string): string {
  return `SPINNEY_RUN_${variablePart(appName)}_PORT`
}

/** Any other character would become an underscore, and two names in another script would be alike. */
export const memberPart = (name: string): string =>
  variablePart(name.replace(/[^ -~]/gu, (character) => `U${character.codePointAt(0)?.toString(16)}`))

export const memberPortVariable = (member: string, app: string): string =>
  appPortVariable(`${memberPart(member)}_${app}`)

export const memberPathVariable = (member: string): string => `SPINNEY_REPO_${memberPart(member)}_PATH`

/** Whether an expanded value still names another repository, which this task then lacks. */
export function namesAbsentMember(value: string): boolean {
  return /\$\{SPINNEY_(REPO_\w+_PATH|RUN_\w+_\w+_PORT)\}/.test(value)
}

/** For the further ports that a Worktrunk hook derives. They lie at the end of the window, clear of the apps. */
export const WORKTRUNK_PORTS = [
  'WORKTRUNK_PORT_1',
  'WORKTRUNK_PORT_2',
  'WORKTRUNK_PORT_3',
  'WORKTRUNK_PORT_4',
]

/** A `${NAME}` that is not among the variables stays as written. */
export function expanded(text: string, variables: Environment): string {
  return text.replace(/\$\{(\w+)\}/g, (written, name: string) =>
    Object.hasOwn(variables, name) ? variables[name]! : written,
  )
}

function dialectVariables(dialect: Dialect, own: Environment): Environment {
  const {
    SPINNEY_ROOT_PATH: root = '',
    SPINNEY_WORKTREE_PATH: path = '',
    SPINNEY_WORKTREE_ID: id = '',
    SPINNEY_BASE: base = '',
    SPINNEY_BRANCH: branch = '',
    SPINNEY_PORT_COUNT: count = '',
    // These tools give all of a worktree's scripts one port, and the scripts count up from it.
    SPINNEY_PORT_FIRST: port = '',
  } = own
  const name = basename(path)
  return {
    conductor: {
      CONDUCTOR_PORT: port,
      CONDUCTOR_ROOT_PATH: root,
      CONDUCTOR_WORKSPACE_PATH: path,
      CONDUCTOR_WORKSPACE_NAME: name,
      CONDUCTOR_DEFAULT_BRANCH: base,
      CONDUCTOR_IS_LOCAL: '1',
    },
    cursor: { ROOT_WORKTREE_PATH: root },
    superset: { SUPERSET_ROOT_PATH: root, SUPERSET_WORKSPACE_PATH: path, SUPERSET_WORKSPACE_NAME: name },
    emdash: {
      EMDASH_PORT: port,
      EMDASH_ROOT_PATH: root,
      EMDASH_TASK_PATH: path,
      EMDASH_TASK_NAME: name,
      EMDASH_TASK_ID: id,
      EMDASH_DEFAULT_BRANCH: base,
    },
    worktrunk: {
      WORKTRUNK_REPO: basename(root),
      WORKTRUNK_WORKTREE_NAME: name,
      WORKTRUNK_SANITIZED_BRANCH: branch.replace(/[\\/]/g, '-'),
      ...Object.fromEntries(
        WORKTRUNK_PORTS.map((variable, index) => [
          variable,
          String(Number(port) + Number(count) - 1 - index),
        ]),
      ),
    },
  }[dialect]
}

/**
 * The other tool's variables and the setup's `env`. A `${NAME}` is looked up in those before it, then in
 * Spinney's, then in `inherited`; an unknown one stays as written.
 */
export function setupVariables(
  setup: Setup,
  spinneyVariables: Environment,
  inherited: Environment = {},
): Environment {
  const variables = setup.dialect ? dialectVariables(setup.dialect, spinneyVariables) : {}
  for (const [name, template] of Object.entries(setup.env)) {
    const value = expanded(template, { ...inherited, ...spinneyVariables, ...variables })
    if (!namesAbsentMember(value)) variables[name] = value
  }
  return variables
}
