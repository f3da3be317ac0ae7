// Follows a package.json script through the scripts that it calls, to the programs that really run.
import { posix } from 'node:path'
import { parse } from 'jsonc-parser'
import picomatch from 'picomatch'
import { z } from 'zod'
import { shellWord } from '../setup/index.ts'
import type { Repository } from './repository.ts'
import { withoutPrefixes } from './servers.ts'

const MAX_NESTING = 8
const WORD = /(?:"(?:\\.|[^"\\])*"|'[^']*'|[^\s"'&])+|&+/g
const FOLDER_OPTION = /^(--prefix|-C|--dir|--cwd)$/
const PACKAGE_OPTION = /^(-w|--workspace|--filter|-F|workspace)$/
const CONCURRENTLY_VALUE =
  /^(-[ncptlsm]|--(names|prefix|prefix-colors|success|timestamp-format|restart-tries|restart-after))$/

const Strings = z.record(z.string(), z.string()).catch({})
const Manifest = z.object({
  name: z.string().catch(''),
  scripts: Strings,
  dependencies: Strings,
  devDependencies: Strings,
  main: z.unknown().optional(),
  exports: z.unknown().optional(),
  workspaces: z
    .union([
      z.array(z.string()),
      z.object({ packages: z.array(z.string()) }).transform(({ packages }) => packages),
    ])
    .catch([]),
})
export type Manifest = z.infer<typeof Manifest>

export async function readManifest(repository: Repository, folder: string): Promise<Manifest> {
  return Manifest.safeParse(parse(await repository.text(folder, 'package.json'))).data ?? Manifest.parse({})
}

/** One program that a command comes down to. */
export interface ScriptCommand {
  /** What to run, and where, to start this program alone. */
  command: string
  folder: string
  /** The name that it has among several that start together. */
  part?: string
  /** The program's own command line, and the folder that it runs in. */
  program: string
  programFolder: string
  /** Each npm on the way swallows one `--` before it passes arguments on. */
  dashes: number
}

export interface Scope {
  repository: Repository
  runner: string
  /** A workspace's folders by package name. */
  members: Map<string, string>
}

const wordsOf = (command: string): string[] => command.match(WORD) ?? []
const unquoted = (word: string): string => /^(["'])(.*)\1$/s.exec(word)?.[2]?.replace(/\\"/g, '"') ?? word

function splitAt(operator: string, command: string): string[] {
  const parts: string[][] = [[]]
  for (const word of wordsOf(command)) {
    if (word === operator) parts.push([])
    else parts.at(-1)?.push(word)
  }
  return parts.map((words) => words.join(' ')).filter(Boolean)
}

export function withArguments({ command, dashes }: ScriptCommand, args: string): string {
  return args ? `${command}${' --'.repeat(dashes)} ${args}` : command
}

/** Runs a program of the package's own dependencies. */
export function localProgram(runner: string, command: string): string {
  const prefix = { npm: 'npm exec --no --', yarn: 'yarn run', bun: 'bun run' }[runner] ?? `${runner} exec`
  return `${prefix} ${command}`
}

/** The script that a package manager's command line calls, if it does. */
function scriptCall(
  { members }: Scope,
  folder: string,
  command: string,
): { folder: string; script: string; dashes: number } | null {
  const [manager = '', ...rest] = wordsOf(withoutPrefixes(command))
    .flatMap((word) => word.split(/(?<=^--[\w-]+)=/))
    .map(unquoted)
  if (!/^(npm|pnpm|yarn|bun)$/.test(manager)) return null
  const end = rest.indexOf('--')
  const words = end < 0 ? rest : rest.slice(0, end)
  let target = folder
  const names: string[] = []
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (FOLDER_OPTION.test(word)) target = posix.join(folder, words.shift() ?? '')
    else if (PACKAGE_OPTION.test(word)) {
      const name = words.shift() ?? ''
      target = members.get(name) ?? posix.join(folder, name)
    } else if (/^(-r|--recursive|--parallel|--workspaces|-ws)$/.test(word)) return null
    else if (!/^(-|run(-script)?$)/.test(word)) names.push(word)
  }
  return names[0] ? { folder: target, script: names[0], dashes: manager === 'npm' && end < 0 ? 1 : 0 } : null
}

/** The commands that a command starts side by side; null if it is one program. */
function sideBySide({ runner }: Scope, command: string, scripts: string[]): string[] | null {
  const runs = (pattern: string): string[] =>
    scripts
      .filter((name) => picomatch.isMatch(name, pattern))
      .map((name) => `${runner} run ${shellWord(name)}`)
  const inBackground = splitAt('&', command).filter((part) => part !== 'wait')
  if (inBackground.length > 1) return inBackground
  const [program = '', ...words] = wordsOf(withoutPrefixes(command))
  if (/^(concurrently|conc)$/.test(program)) {
    return words
      .filter((word, index) => !word.startsWith('-') && !CONCURRENTLY_VALUE.test(words[index - 1] ?? ''))
      .map(unquoted)
      .flatMap((part) => (/^(npm|pnpm|yarn|bun):/.test(part) ? runs(part.replace(/^\w+:/, '')) : [part]))
  }
  const isParallel =
    program === 'run-p' || (/^npm-run-all2?$/.test(program) && /^(-p|--parallel)$/.test(words[0] ?? ''))
  return isParallel
    ? words.filter((word) => !word.startsWith('-')).flatMap((word) => runs(unquoted(word)))
    : null
}

/** A command from inside a script, which had the package's own programs on its PATH. */
function outsideScript(scope: Scope, launch: ScriptCommand): ScriptCommand {
  const isOnAnyPath = /^(npm|pnpm|yarn|bun|npx|node|cd|\w+=\S*) /.test(launch.command)
  return isOnAnyPath ? launch : { ...launch, command: localProgram(scope.runner, launch.command) }
}

/** The programs that `command` starts in `folder`: one, unless it starts several side by side. */
export async function launchesOf(
  scope: Scope,
  folder: string,
  command: string,
  depth: number = 0,
): Promise<ScriptCommand[]> {
  const steps = splitAt('&&', command)
  const last = steps.at(-1) ?? ''
  const moves = steps.slice(0, -1).map((step) => /^cd (\S+)$/.exec(step)?.[1])
  const programFolder = posix.join(folder, ...moves.flatMap((move) => (move ? [unquoted(move)] : [])))
  const itself: ScriptCommand = { command, folder, program: last, programFolder, dashes: 0 }
  if (depth > MAX_NESTING) return [itself]
  // What runs before several programs would be lost if they were started apart.
  const canSplit = moves.every(Boolean)

  const call = scriptCall(scope, programFolder, last)
  const { scripts } = await readManifest(scope.repository, call?.folder ?? programFolder)
  const parts = sideBySide(scope, last, Object.keys(scripts))
  if (parts && parts.length > 0 && canSplit) {
    const launches = await Promise.all(parts.map((part) => launchesOf(scope, programFolder, part, depth + 1)))
    return launches.flat().map((launch) => ({
      ...outsideScript(scope, launch),
      part:
        launch.part ??
        scriptCall(scope, launch.folder, launch.command)?.script ??
        withoutPrefixes(launch.program).split(' ')[0],
    }))
  }
  const script = call && Object.hasOwn(scripts, call.script) ? scripts[call.script] : undefined
  if (!call || !script) return [itself]
  const inner = await launchesOf(scope, call.folder, script, depth + 1)
  const [only] = inner
  if (only && !only.part) return [{ ...only, command, folder, dashes: only.dashes + call.dashes }]
  return canSplit && !scripts[`pre${call.script}`]
    ? inner
    : [{ ...itself, program: script, programFolder: call.folder }]
}
