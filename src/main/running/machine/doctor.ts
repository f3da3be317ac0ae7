import { statfs } from 'node:fs/promises'
import { toFailure } from '../../../shared/errors.ts'
import type { Diagnosis } from '../../../shared/methods/host.ts'
import { formatBytes } from '../../../shared/text.ts'
import { windowsIn } from '../../checkouts/ports/index.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import type { Setups } from '../../checkouts/setup/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { checkGitVersion } from '../../platform/git/index.ts'
import type { ReadSettings } from '../../platform/settings/index.ts'
import {
  findExecutable,
  loginShell,
  MEND_PROFILE,
  usualWorktreeFolder,
  type Keychain,
} from '../../platform/system/index.ts'
import type { Programs } from '../agents/index.ts'

type Deps = Foundations & {
  keychain: Keychain
  programs: Programs
  projects: Projects
  setups: Setups
  settings: ReadSettings
}
type Finding = string | { warning: string; fix: string }

const LOW_DISK_BYTES = 2_000_000_000

async function examine(name: string, check: () => Promise<Finding>): Promise<Diagnosis> {
  try {
    const finding = await check()
    return typeof finding === 'string'
      ? { name, state: 'ok', detail: finding, fix: null }
      : { name, state: 'warning', detail: finding.warning, fix: finding.fix }
  } catch (error) {
    const { message, hint } = toFailure(error)
    return { name, state: 'failed', detail: message, fix: hint }
  }
}

export function diagnose(
  { git, home, keychain, programs, projects, setups, profile, loginEnvironment, settings }: Deps,
  onlyProject?: string,
): Promise<Diagnosis[]> {
  const shown = onlyProject ? [projects.get(onlyProject)] : projects.list()
  const range = process.env.SPINNEY_PORT_RANGE
  return Promise.all([
    examine('Git', () => checkGitVersion(git, home)),
    examine('Git identity', async () => {
      const { code, stdout } = await git.run(home, ['var', 'GIT_AUTHOR_IDENT'], { expect: [128] })
      return code === 0
        ? stdout.replace(/ \d+ \S+\n$/, '')
        : {
            warning: 'Git does not know who you are.',
            fix: 'Set user.name and user.email with `git config --global`.',
          }
    }),
    examine('Shell', async () => {
      const env = await loginEnvironment()
      if (profile.trouble) return { warning: profile.trouble, fix: MEND_PROFILE }
      const [shell = ''] = loginShell(env)
      return (
        findExecutable(shell, env) ?? { warning: `${shell} is not there.`, fix: 'Set SHELL to your shell.' }
      )
    }),
    examine('Agents', async () => {
      const all = await programs.list()
      const versions = await programs.versions({ afresh: true })
      const installed = all
        .filter((program) => program.installed)
        .map(({ name, label }) =>
          `${label} ${versions.find((each) => each.name === name)?.version ?? ''}`.trim(),
        )
        .join(', ')
      const lacks = versions.flatMap(({ label, missing }) => missing.map((lack) => `${label}: ${lack}`))
      if (lacks.length > 0)
        return {
          warning: [`${installed}.`, ...lacks].join(' '),
          fix: 'They start all the same. The manual’s page on vendors names the versions that have everything.',
        }
      const fix = `Install one (${all[0]?.install}), or register any command with \`spinney agent add\`.`
      return installed || { warning: 'None is installed.', fix }
    }),
    examine('Keychain', () =>
      keychain.get('probe').then(
        () => 'It answers.',
        (error: unknown) => ({
          warning: 'It is missing or locked, so secrets cannot be stored.',
          fix: toFailure(error).hint,
        }),
      ),
    ),
    examine('Data folder', async () => {
      const { bavail, bsize } = await statfs(home)
      const detail = `${home}, ${formatBytes(bavail * bsize)} free`
      return bavail * bsize > LOW_DISK_BYTES ? detail : { warning: detail, fix: 'Free some space.' }
    }),
    examine('Worktree folder', async () => {
      const folder = settings().worktreeFolder || usualWorktreeFolder(home)
      return /\s/.test(folder)
        ? {
            warning: `${folder} has a space in it, which breaks node-gyp and many scripts.`,
            fix: 'Choose another in Settings › General.',
          }
        : folder
    }),
    ...(range
      ? [examine('Ports', async () => `${range}, room for ${windowsIn(range).length} checkouts`)]
      : []),
    ...shown.map((project) =>
      examine(`Project ${project.name}`, async () => {
        if (project.missing)
          return {
            warning: `${project.path} is not there.`,
            fix: 'Put it back, run `spinney relink` in its new place, or remove the project.',
          }
        const { warnings } = await setups.load(project)
        return warnings.length === 0 ? project.path : { warning: warnings.join(' '), fix: 'Edit its setup.' }
      }),
    ),
  ])
}
