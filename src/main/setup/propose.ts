import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join, posix } from 'node:path'
import { z } from 'zod'
import type { App, SetupDraft } from '../../shared/methods/setup.ts'
import { ignoredAmong, listIgnored } from '../git/ignored-paths.ts'
import type { Git } from '../git/runner.ts'
import { ECOSYSTEMS, LOCKFILE_PATHSPECS, NPM, type Ecosystem } from './ecosystems.ts'

interface Package {
  folder: string
  ecosystem: Ecosystem
}

const AGENT_SETTINGS = [
  '.claude/settings.local.json',
  'CLAUDE.local.md',
  'AGENTS.override.md',
  '.mcp.json',
  '.codex/config.toml',
  '.gemini/settings.json',
  '.cursor/mcp.json',
  '.aider.conf.yml',
]
const WORTH_COPYING = /(^|\/)(node_modules|\.env(\..+)?|\.envrc|\.dev\.vars|\.npmrc)$/
/** A lockfile deeper down is a fixture or an example. A folder's name goes into a command, so it must be plain. */
const PACKAGE_FOLDER = /^(\.|(?!tests?$|examples?$|fixtures$)\w[\w.-]*)$/
/** These servers ignore the PORT variable. */
const NEEDS_PORT_OPTION = /(^|\s)(vite|astro|ng serve|wrangler dev|storybook dev)(\s[^&|;]*)?$/
const Manifest = z.object({ scripts: z.record(z.string(), z.string()) })
const ON_WINDOWS = process.platform === 'win32'
const PORT = ON_WINDOWS ? '$env:SPINNEY_PORT' : '$SPINNEY_PORT'

async function findPackages(git: Git, root: string): Promise<Package[]> {
  const lockfiles = await git.fields(root, ['ls-files', '-z', '--', ...LOCKFILE_PATHSPECS])
  const folders = new Set(['.', ...lockfiles.map((file) => posix.dirname(file))])
  return [...folders]
    .filter((folder) => PACKAGE_FOLDER.test(folder))
    .flatMap((folder) => {
      const has = (name: string): boolean => existsSync(join(root, folder, name))
      const found = ECOSYSTEMS.filter(({ lockfiles }) => lockfiles.some(has))
      const node = found.find(({ runner }) => runner) ?? (has('package.json') ? NPM : undefined)
      return [...(node ? [node] : []), ...found.filter(({ runner }) => !runner)].map((ecosystem) => ({
        folder,
        ecosystem,
      }))
    })
}

function within(folder: string, command: string): string {
  if (folder === '.') return command
  return ON_WINDOWS ? `Push-Location ${folder}; ${command}; Pop-Location` : `(cd ${folder} && ${command})`
}

function installStep({ folder, ecosystem }: Package, copied: string[]): string {
  const install = within(folder, ecosystem.install)
  if (
    ecosystem.alwaysInstalls ||
    !ecosystem.folders.some((name) => copied.includes(posix.join(folder, name)))
  )
    return install
  return ON_WINDOWS
    ? `if ($env:SPINNEY_LOCKFILES_CHANGED -eq '1') { ${install} }`
    : `if [ "$SPINNEY_LOCKFILES_CHANGED" = 1 ]; then ${install}; fi`
}

async function scriptsOf(path: string): Promise<Record<string, string>> {
  try {
    return Manifest.parse(JSON.parse((await readFile(path, 'utf8')).trim())).scripts
  } catch {
    return {}
  }
}

async function commandsOf(
  root: string,
  { folder, ecosystem }: Package,
): Promise<Pick<SetupDraft, 'run' | 'checks'>> {
  const { runner, check } = ecosystem
  const app = (name: string, step: string): App => ({
    name: folder === '.' ? name : folder,
    steps: [within(folder, step)],
    stop: [],
    page: '/',
    port: null,
  })
  if (!runner) {
    const rails = ecosystem.lockfiles.includes('Gemfile.lock') && existsSync(join(root, folder, 'bin/rails'))
    return {
      run: rails ? [app('rails', `bin/rails server --port ${PORT}`)] : [],
      checks: check ? [within(folder, check)] : [],
    }
  }
  const scripts = await scriptsOf(join(root, folder, 'package.json'))
  const server = ['dev', 'start', 'serve'].find((name) => scripts[name])
  const option = NEEDS_PORT_OPTION.test(scripts[server ?? ''] ?? '')
    ? `${runner === 'npm' ? ' --' : ''} --port ${PORT}`
    : ''
  return {
    run: server ? [app('web', `${runner} run ${server}${option}`)] : [],
    checks: ['lint', 'typecheck', 'test']
      .filter((name) => scripts[name] && !scripts[name].includes('no test specified'))
      .map((name) => within(folder, `${runner} run ${name}`)),
  }
}

/** A first setup, from the lockfiles, scripts and ignored files of the main checkout. */
export async function proposeSetup(git: Git, root: string): Promise<SetupDraft> {
  const packages = await findPackages(git, root)
  const known = [
    ...packages.flatMap(({ folder, ecosystem }) => ecosystem.folders.map((name) => posix.join(folder, name))),
    ...AGENT_SETTINGS,
  ].filter((path) => existsSync(join(root, path)))
  const seen = (await listIgnored(git, root)).filter((path) => WORTH_COPYING.test(path))
  const copied = [...new Set([...(await ignoredAmong(git, root, known)), ...seen])].sort()
  const commands = await Promise.all(packages.map((found) => commandsOf(root, found)))
  return {
    include: copied.map((path) => ({ path, link: false })),
    setup: packages.map((found) => installStep(found, copied)),
    run: commands
      .flatMap(({ run }) => run)
      .filter((app, index, apps) => apps.findIndex(({ name }) => name === app.name) === index),
    cleanup: [],
    checks: commands.flatMap(({ checks }) => checks),
    env: {},
  }
}
