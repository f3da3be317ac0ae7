// The shell that started the host may have had one checkout active: its venv, its `bin`, its database. What
// points into a checkout is taken out of the environment of every other one, here and nowhere else.
import { homedir } from 'node:os'
import { delimiter, isAbsolute } from 'node:path'
import type { Environment } from './environment.ts'
import { isInside, realPath } from './paths.ts'
import { editableSources, withOwnVenv } from './virtual-environments.ts'

export interface KnownCheckout {
  id: string
  projectId: string
  path: string
  /** False for a stranger's fork, whose programs must not come onto the PATH. */
  trusted: boolean
}

/** Without these nothing runs, wherever they point. */
const ESSENTIAL = /^(HOME|USERPROFILE|SHELL|TMPDIR|TEMP|TMP|SPINNEY_HOME|XDG_\w+_(HOME|DIR))$/
const LIST = /(PATH|_DIRS|LIB)$/
/** The variable that names an activated environment, and those that go with it. */
const ACTIVATIONS = {
  VIRTUAL_ENV: /^(VIRTUAL_ENV|_OLD_VIRTUAL_|POETRY_ACTIVE$|PIPENV_ACTIVE$)/,
  CONDA_PREFIX: /^CONDA_(PREFIX|DEFAULT_ENV|PROMPT_MODIFIER)$/,
}

/** Checkouts may lie inside each other, so the innermost one counts. */
function checkoutHolding(checkouts: KnownCheckout[], path: string): KnownCheckout | undefined {
  return checkouts
    .filter((checkout) => isInside(checkout.path, path))
    .sort((first, second) => second.path.length - first.path.length)[0]
}

/** The checkouts that a value names, by a path in it or by an id, as a database's name holds one. */
function checkoutsNamed(checkouts: KnownCheckout[], value: string): KnownCheckout[] {
  const inText = checkouts.flatMap(({ path }) =>
    value
      .split(path)
      .slice(1)
      .filter((rest) => !/^[\p{L}\p{N}_.-]/u.test(rest))
      .map((rest) => path + (/^[\\/][^\s:;"']*/.exec(rest)?.[0] ?? '')),
  )
  const paths = isAbsolute(value) ? [realPath(value)] : []
  return [
    ...[...paths, ...inText].flatMap((path) => checkoutHolding(checkouts, path) ?? []),
    ...checkouts.filter(({ id }) => value.includes(id)),
  ]
}

function without(env: Environment, isForeign: (value: string, name: string) => boolean): Environment {
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => {
      if (ESSENTIAL.test(name)) return [[name, value]]
      if (!LIST.test(name)) return isForeign(value, name) ? [] : [[name, value]]
      const kept = value.split(delimiter).filter((entry) => !isForeign(entry, name))
      return kept.length > 0 ? [[name, kept.join(delimiter)]] : []
    }),
  )
}

/** An environment outside any checkout still belongs to the one whose code it imports. */
function deactivated(env: Environment, isForeign: (value: string) => boolean): Environment {
  return Object.entries(ACTIVATIONS).reduce((result, [variable, companions]) => {
    const venv = result[variable]
    if (!venv || !(isForeign(venv) || editableSources(venv).some(isForeign))) return result
    return without(
      result,
      (value, name) => companions.test(name) || (isAbsolute(value) && isInside(venv, value)),
    )
  }, env)
}

/**
 * The environment for a process in `folder`. `profile` is what a fresh login has: a tool that the user's own
 * profile takes from another project, their dotfiles say, stays.
 */
export async function environmentIn(
  folder: string,
  env: Environment,
  all: KnownCheckout[],
  profile: () => Promise<Environment>,
): Promise<Environment> {
  // Everything of the user's lies inside a repository that is their home folder.
  const checkouts = all.filter(({ path }) => !isInside(path, realPath(homedir())))
  const own = checkoutHolding(checkouts, folder)
  if (!own) return env
  const others = (value: string): KnownCheckout[] =>
    checkoutsNamed(checkouts, value).filter(({ path }) => path !== own.path)
  const isSibling = (value: string): boolean =>
    others(value).some(({ projectId }) => projectId === own.projectId)

  const inProject = without(deactivated(env, isSibling), isSibling)
  const namesOtherProject = Object.entries(inProject).some(([name, value]) =>
    (LIST.test(name) ? value.split(delimiter) : [value]).some((entry) => others(entry).length > 0),
  )
  const usual = namesOtherProject ? await profile() : {}
  const usualValues = new Set(Object.values(usual).flatMap((value) => [value, ...value.split(delimiter)]))
  const isForeign = (value: string): boolean => others(value).length > 0 && !usualValues.has(value)
  const apart = without(deactivated(inProject, isForeign), isForeign)
  return own.trusted ? withOwnVenv(apart, folder) : apart
}
