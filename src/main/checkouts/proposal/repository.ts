// The main checkout as the detectors see it. They only read, and a file that they cannot read says nothing.
import { existsSync } from 'node:fs'
import { join, posix } from 'node:path'
import { ignoredAmong, type Git } from '../../platform/git/index.ts'
import { findExecutable, type Environment } from '../../platform/system/index.ts'
import { readDotenvValues } from '../dotenv/index.ts'
import { readSetupText } from '../setup/index.ts'

/** A manifest in one of these belongs to a sample, not to the project. */
const NOT_THE_PROJECT =
  /(^|\/)(\.[^/]+|tests?|__\w+__|e2e|specs?|examples?|samples?|demos?|fixtures?|testdata|templates?|docs?|vendor|third_party|node_modules)(\/|$)/
const MAX_PACKAGE_DEPTH = 2
const MAX_SEARCHED_FILES = 200

export class Repository {
  readonly root: string
  /** Tracked, and new ones that Git does not ignore. */
  readonly files: string[]
  private readonly git: Git
  private readonly env: Environment

  constructor(git: Git, root: string, env: Environment, files: string[]) {
    this.git = git
    this.root = root
    this.env = env
    this.files = files
  }

  static async open(git: Git, root: string, env: Environment): Promise<Repository> {
    const files = await git.fields(root, ['ls-files', '-z', '--cached', '--others', '--exclude-standard'])
    return new Repository(git, root, env, files)
  }

  has(...parts: string[]): boolean {
    return existsSync(join(this.root, ...parts))
  }

  hasProgram(name: string): boolean {
    return findExecutable(name, this.env) !== null
  }

  async text(...parts: string[]): Promise<string> {
    return (await readSetupText(this.root, posix.join(...parts)).catch(() => null)) ?? ''
  }

  async ignores(path: string): Promise<boolean> {
    return (await ignoredAmong(this.git, this.root, [path])).length > 0
  }

  /** The files below a folder whose path from there matches, shallow ones first. */
  below(folder: string, pattern: RegExp): string[] {
    const prefix = folder === '.' ? '' : `${folder}/`
    return this.files
      .filter((file) => file.startsWith(prefix) && pattern.test(file.slice(prefix.length)))
      .sort((first, second) => first.split('/').length - second.split('/').length)
  }

  /** The first match of a pattern among some files. */
  async search(files: string[], pattern: RegExp): Promise<{ file: string; match: RegExpExecArray } | null> {
    for (const file of files.slice(0, MAX_SEARCHED_FILES)) {
      const match = pattern.exec(await this.text(file))
      if (match) return { file, match }
    }
    return null
  }

  /** The root and the folders near it that hold one of these files, the root first. */
  packagesWith(names: string[]): string[] {
    const folders = this.files.filter((file) => names.includes(posix.basename(file))).map(posix.dirname)
    return [...new Set(folders)]
      .filter(
        (folder) =>
          folder === '.' || (folder.split('/').length <= MAX_PACKAGE_DEPTH && !NOT_THE_PROJECT.test(folder)),
      )
      .sort((first, second) => Number(second === '.') - Number(first === '.'))
  }

  /** The port that the dotenv files of a folder, or else of the root, give under one of these names. */
  async dotenvPort(folder: string, names: string[] = ['PORT']): Promise<number | undefined> {
    const files = [folder, '.'].flatMap((place) =>
      ['.env.local', '.env.development', '.env', '.flaskenv'].map((name) => posix.join(place, name)),
    )
    for (const file of files) {
      const values = await readDotenvValues(this.root, file).catch(() => new Map<string, string>())
      const port = names.map((name) => portIn(values.get(name))).find(Boolean)
      if (port) return port
    }
    return undefined
  }
}

export function portIn(text: string | undefined): number | undefined {
  const port = Number(text)
  return Number.isInteger(port) && port > 0 && port < 65_536 ? port : undefined
}
