import { basename } from 'node:path'
import type { Environment } from '../system/login-environment.ts'
import type { Dialect, Setup } from './setup.ts'

export function appPortVariable(appName: string): string {
  return `SPINNEY_RUN_${appName.toUpperCase().replace(/[^A-Z0-9]/gu, '_')}_PORT`
}

function dialectVariables(dialect: Dialect, own: Environment): Environment {
  const {
    SPINNEY_ROOT_PATH: root = '',
    SPINNEY_WORKTREE_PATH: path = '',
    SPINNEY_WORKTREE_ID: id = '',
    SPINNEY_BASE: base = '',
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
  for (const [name, value] of Object.entries(setup.env)) {
    const known = new Map(Object.entries({ ...inherited, ...spinneyVariables, ...variables }))
    variables[name] = value.replace(/\$\{(\w+)\}/g, (written, other: string) => known.get(other) ?? written)
  }
  return variables
}
