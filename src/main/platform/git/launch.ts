import type { ChildProcess } from 'node:child_process'
import { GitPluginError, simpleGit, type SimpleGit } from 'simple-git'
import type { Environment } from '../system/index.ts'

export interface GitCommand {
  cwd: string
  args: string[]
  config: string[]
  env: Environment
  /** Not a string: given an empty one, simple-git would never close the input, and Git would wait for ever. */
  input?: Buffer
  silenceLimitMs?: number
}

export interface Exit {
  code: number
  stdout: Buffer
  stderr: string
}

const keyOf = (pair: string): string => pair.split('=')[0] ?? ''

type AfterSpawn = (data: unknown, run: { spawned: ChildProcess; close: (exitCode: number) => void }) => void

/**
 * simple-git waits 50 ms more after a command that printed nothing, though no output can follow the pipes' closing.
 * This plugin ends the command there. The list of plugins is not public, so a test holds upgrades to it.
 */
function finishOnClose(git: SimpleGit): void {
  const { _plugins } = git as unknown as {
    _plugins: { append: (type: 'spawn.after', action: AfterSpawn) => void }
  }
  _plugins.append('spawn.after', (_data, { spawned, close }) =>
    spawned.once('close', (code) => close(code ?? -1)),
  )
}

/** Runs Git as a child of this process. Null if it could not be started. */
export async function launchGit(
  { cwd, args, config, env, input, silenceLimitMs }: GitCommand,
  signal?: AbortSignal,
): Promise<Exit | null> {
  const ownConfig = args.filter((_arg, index) => args[index - 1] === '-c')
  const userConfig = Object.entries(env).flatMap(([name, key]) =>
    name.startsWith('GIT_CONFIG_KEY_') ? [key] : [],
  )
  let exit = null as Exit | null
  const git = simpleGit({
    baseDir: cwd,
    abort: signal,
    config,
    timeout: silenceLimitMs ? { block: silenceLimitMs } : undefined,
    // The environment is the user's own, so their SSH command, askpass and config all apply.
    allowEnvironment: Object.keys(env),
    allowConfig: [...config.map(keyOf), ...ownConfig.map(keyOf), ...userConfig],
    // Otherwise the user's hooks would inherit a ban on abbreviated options.
    unsafe: { allowAbbreviatedOptions: true },
    // A hook's daemon may keep the pipes open; the default wait could cut output short on a busy machine.
    completion: { onExit: 1000 },
    input: () => input,
    errors(error, { exitCode, stdOut, stdErr }) {
      exit = { code: exitCode ?? -1, stdout: Buffer.concat(stdOut), stderr: Buffer.concat(stdErr).toString() }
      if (error instanceof GitPluginError && error.plugin === 'timeout')
        exit = { ...exit, code: -1, stderr: `no answer in ${(silenceLimitMs ?? 0) / 1000} seconds` }
      return undefined
    },
  })
  finishOnClose(git)
  await git.env(env).raw(args)
  return exit && !/spawn git ENOENT/.test(exit.stderr) ? exit : null
}
