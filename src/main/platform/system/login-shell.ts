// How the user's shell is started, where the systems differ.

import { existsSync } from 'node:fs'
import { userInfo } from 'node:os'
import { basename, join } from 'node:path'
import type { Environment } from './environment.ts'

const BASH_PROFILES = ['.bash_profile', '.bash_login', '.profile']

/** No login shell: the environment is a login's already, and the system's profile would reset or reorder its PATH. */
export function loginShell(env: Environment, platform: string = process.platform): string[] {
  if (platform === 'win32') return ['powershell.exe', '-NoLogo']
  const shell = env.SHELL || userInfo().shell || '/bin/sh'
  if (platform !== 'darwin' || basename(shell) !== 'bash') return [shell]
  // Terminals on macOS are logins, so that is where bash's users keep their aliases and their prompt.
  const profile = BASH_PROFILES.map((name) => join(env.HOME ?? '', name)).find(existsSync)
  return profile ? [shell, '--rcfile', profile] : [shell]
}

/** macOS's `path_helper` puts whatever it finds on the PATH behind the system's folders, so it gets no others. */
export function beforeLogin(env: Environment, platform: string = process.platform): Environment {
  return platform === 'darwin' ? { ...env, PATH: '/usr/bin:/bin:/usr/sbin:/sbin' } : env
}

/** For an app that was started with none. macOS has had C.UTF-8 only since version 15. */
export function utf8Locale(platform: string): string {
  return platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8'
}

/** Git for Windows refuses a path of over 260 characters unless it is told otherwise, in a terminal too. */
export function withLongPaths(env: Environment, platform: string = process.platform): Environment {
  if (platform !== 'win32') return env
  const place = Number(env.GIT_CONFIG_COUNT ?? 0)
  return {
    ...env,
    GIT_CONFIG_COUNT: String(place + 1),
    [`GIT_CONFIG_KEY_${place}`]: 'core.longpaths',
    [`GIT_CONFIG_VALUE_${place}`]: 'true',
  }
}
