import { spawn, type ChildProcess } from 'node:child_process'
import { withOwnDescriptors } from './own-descriptors.ts'

/** Starts one of Spinney's own programs so that it outlives this process, and the terminal it was started from. */
export function spawnDetached(runtime: string, program: string, home: string): ChildProcess {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(SPINNEY_(?!PORT_RANGE$)|OFFSITE_)/.test(name),
  )
  const env = { ...Object.fromEntries(inherited), SPINNEY_HOME: home, ELECTRON_RUN_AS_NODE: '1' }
  const args = ['--disable-warning=ExperimentalWarning', program]
  const options = { env, cwd: home, detached: true, stdio: 'ignore', windowsHide: true } as const
  const child = spawn(...withOwnDescriptors(runtime, args), options)
  child.on('error', () => {}).unref()
  return child
}
