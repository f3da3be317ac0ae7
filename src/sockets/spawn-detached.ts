import { spawn, type ChildProcess } from 'node:child_process'
import { existsSync } from 'node:fs'

// A child of Electron inherits dozens of its descriptors, and would pass them on to every terminal.
// It takes bash: dash cannot close a descriptor above 9.
const CLOSE_INHERITED =
  'for f in /dev/fd/*; do n=${f##*/}; [ "$n" -gt 2 ] && eval "exec $n>&-"; done; exec "$@"'

/** Starts one of Spinney's own programs so that it outlives this process, and the terminal it was started from. */
export function spawnDetached(runtime: string, program: string, home: string): ChildProcess {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(SPINNEY|OFFSITE)_/.test(name))
  const env = { ...Object.fromEntries(inherited), SPINNEY_HOME: home, ELECTRON_RUN_AS_NODE: '1' }
  const args = ['--disable-warning=ExperimentalWarning', program]
  const options = { env, cwd: home, detached: true, stdio: 'ignore', windowsHide: true } as const
  const child =
    process.versions.electron && existsSync('/bin/bash')
      ? spawn('/bin/bash', ['--norc', '-c', CLOSE_INHERITED, 'spinney', runtime, ...args], options)
      : spawn(runtime, args, options)
  child.on('error', () => {}).unref()
  return child
}
