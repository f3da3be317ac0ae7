import { join, posix } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import { SecretName, SecretValue, type KeyFile } from '../../../shared/methods/secrets.ts'
import {
  isDotenvName,
  looksSecret,
  readDotenv,
  writeWithout,
  type Assignment,
  type KeyFiles,
} from '../../checkouts/dotenv/index.ts'
import { leavesRepository } from '../../checkouts/setup/index.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { ignoredAmong, listIgnored } from '../../platform/git/index.ts'
import { isInside, realPath } from '../../platform/system/index.ts'
import type { Vault } from './vault.ts'

type Deps = Pick<Foundations, 'git' | 'events'> & { vault: Vault; keyFiles: KeyFiles; worktrees: Worktrees }

/** Of two entries with one name, loaders take the last. */
const lastOfEach = (entries: Assignment[]): Map<string, Assignment> =>
  new Map(entries.map((entry) => [entry.name, entry]))
const isStorable = ({ name, value, expands }: Assignment): boolean =>
  !expands && SecretName.safeParse(name).success && SecretValue.safeParse(value).success

export async function listKeyFiles(
  { git, keyFiles }: Deps,
  project: Project,
  signal: AbortSignal,
): Promise<KeyFile[]> {
  const imported = keyFiles.imported(project.id)
  const files = await Promise.all(
    (await listIgnored(git, project.path, signal)).filter(isDotenvName).map(async (file) => ({
      file,
      entries: [...lastOfEach((await readDotenv(project.path, file))?.entries ?? []).values()]
        .filter(isStorable)
        .map((entry) => ({
          name: entry.name,
          looksSecret: looksSecret(entry),
          imported: imported.some((one) => one.file === file && one.name === entry.name),
        })),
    })),
  )
  return files.filter(({ entries }) => entries.length > 0)
}

async function chosenEntries(
  { git, vault, keyFiles }: Deps,
  project: Project,
  file: string,
  names: string[],
): Promise<Assignment[]> {
  const dotenv = leavesRepository(file) ? null : await readDotenv(project.path, file)
  if (!dotenv)
    throw new SpinneyError(
      'file-not-found',
      `The main checkout has no file ${file}.`,
      'Give its path from the repository’s root.',
    )
  if ((await ignoredAmong(git, project.path, [file])).length === 0)
    throw new SpinneyError(
      'not-ignored',
      `Git does not ignore ${file}, so Spinney cannot keep it out of worktrees.`,
      'Ignore it first. Rotate any key that was ever committed.',
    )
  const entries = lastOfEach(dotenv.entries)
  const imported = keyFiles.imported(project.id).filter((one) => one.file === file)
  return Promise.all(
    names.map(async (name) => {
      const entry = entries.get(name)
      if (!entry)
        throw new SpinneyError('entry-not-found', `${file} has no entry ${name}.`, 'Check the name.')
      if (!isStorable(entry))
        throw new SpinneyError(
          'entry-not-storable',
          `${name} is empty, starts with #, is too long, or is made from other variables.`,
          `Store its real value with \`spinney secret set ${name}\`.`,
        )
      const existing = vault.exactly(project.id, name)
      if (
        existing &&
        !imported.some((one) => one.name === name) &&
        (await vault.valueOf(existing)) !== entry.value
      )
        throw new SpinneyError(
          'secret-exists',
          `This project has a secret ${name} with another value.`,
          'Delete that one first, or leave this entry out.',
        )
      return entry
    }),
  )
}

/** Where another loader would read another value. None of it is quoted, since it may be part of a key. */
function disputesIn(file: string, { name, disputedTail, disputedEscape }: Assignment): string[] {
  const remedy = `If your app reads it that way, store that value with \`spinney secret set ${name}\`.`
  if (disputedTail)
    return [
      `${name} was stored up to its #, as dotenv reads it, and its line stays in the original ${file}. Other loaders take the rest too. ${remedy}`,
    ]
  if (disputedEscape)
    return [
      `${name} was stored with its backslashes, as dotenv reads it. Other loaders take them as escapes. ${remedy}`,
    ]
  return []
}

/** Cuts only entries whose value is now in the keychain, and returns warnings about what else went with them. */
async function cutFrom(root: string, file: string, stored: Assignment[]): Promise<string[]> {
  const dotenv = await readDotenv(root, file)
  if (!dotenv) return []
  const current = lastOfEach(dotenv.entries)
  const textOf = (entry: Assignment | undefined): string | undefined =>
    entry && entry.value + entry.disputedTail
  const names = stored
    .filter((entry) => textOf(entry) === textOf(current.get(entry.name)))
    .map(({ name }) => name)
  const cut = dotenv.entries.filter(({ name }) => names.includes(name))
  await writeWithout(realPath(join(root, file)), dotenv, cut)
  return cut
    .filter((entry) => textOf(entry) !== textOf(current.get(entry.name)))
    .map(
      ({ name }) =>
        `${join(root, file)} also set ${name} to another value on an earlier line, which was cut too.`,
    )
}

/** Returns warnings. */
export async function importKeys(
  deps: Deps,
  project: Project,
  request: { file: string; names: string[]; rewrite: boolean },
): Promise<string[]> {
  const { vault, keyFiles, worktrees, events } = deps
  const file = posix.normalize(request.file.replaceAll('\\', '/'))
  const entries = await chosenEntries(deps, project, file, request.names)
  const warnings = entries.flatMap((entry) => disputesIn(file, entry))
  for (const { name, value } of entries) {
    warnings.push(...(await vault.set({ name, value, projectId: project.id })))
    const secret = vault.exactly(project.id, name)!
    if ((await vault.valueOf(secret)) !== value)
      throw new SpinneyError(
        'no-keychain',
        `The keychain did not keep ${name} whole. No file was changed.`,
        'Leave that entry out.',
      )
    keyFiles.record(secret.id, file)
  }
  // The original is the one place that still has the text after a `#`.
  const whollyStored = entries.filter(({ disputedTail }) => !disputedTail)
  if (request.rewrite) warnings.push(...(await cutFrom(project.path, file, whollyStored)))
  for (const { path, title, isMain } of worktrees.known(project.id)) {
    if (isMain) continue
    const isOwnCopy = isInside(realPath(path), realPath(join(path, file)))
    const unreadable = (): string[] => [`${file} in ${title} could not be read, and is unchanged.`]
    if (isOwnCopy) warnings.push(...(await cutFrom(path, file, entries).catch(unreadable)))
    else if (!request.rewrite || whollyStored.length < entries.length)
      warnings.push(`${file} in ${title} is a link to the original, which still has the keys.`)
  }
  events.changed('secrets')
  return warnings
}
