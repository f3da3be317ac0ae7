import { simpleGit } from 'simple-git'
import type { Environment } from '../system/environment.ts'

export interface Launch {
  cwd: string
  args: string[]
  config: string[]
  env: Environment
  input?: string | Buffer
}

export interface Exit {
  code: number
  stdout: Buffer
  stderr: string
}

const keyOf = (pair: string): string => pair.split('=')[0] ?? ''

/** Runs Git as a child of this process. Null if it could not be started. */
export async function launchGit(
  { cwd, args, config, env, input }: Launch,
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
    // The environment is the user's own, so their SSH command, askpass and config all apply.
    allowEnvironment: Object.keys(env),
    allowConfig: [...config.map(keyOf), ...ownConfig.map(keyOf), ...userConfig],
    // Otherwise the user's hooks would inherit a ban on abbreviated options.
    unsafe: { allowAbbreviatedOptions: true },
    // A hook's daemon may keep the pipes open; the default wait could cut output short on a busy machine.
    completion: { onExit: 1000 },
    // Given an empty string, simple-git would never close the input, and Git would wait for ever.
    input: () => (input === '' ? Buffer.alloc(0) : input),
    errors(_error, { exitCode, stdOut, stdErr }) {
      exit = { code: exitCode ?? -1, stdout: Buffer.concat(stdOut), stderr: Buffer.concat(stdErr).toString() }
      return undefined
    },
  })
  // simple-git waits 50 ms after a command that prints nothing, unless it has seen a `data` event.
  git.env(env).outputHandler((_command, stdout) => queueMicrotask(() => stdout.emit('data', Buffer.alloc(0))))
  await git.raw(args)
  return exit && !/spawn git ENOENT/.test(exit.stderr) ? exit : null
}
