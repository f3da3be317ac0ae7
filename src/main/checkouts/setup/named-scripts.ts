// A step that is a script's path would run whatever the worktree's branch has there. So the main checkout's
// text is read with the setup, approved with it, and run in its place.
import { statSync } from 'node:fs'
import { join, posix } from 'node:path'
import { isInside, realPath } from '../../platform/system/index.ts'
import { MAX_STEP_BYTES } from './fields.ts'
import { invalidSetup, readSetupText } from './setup-text.ts'
import { stepLists, type SetupContent } from './setup.ts'

export interface ScriptCall {
  /** The shell that the step itself names, as in `bash setup.sh`. */
  shell: string | undefined
  path: string
  /** Shell text. */
  args: string
}

const CALL =
  /^(?:(bash|sh|zsh) +)?(?:'([^'\n]+)'|"([^"$`\n]+)"|([^\s'"$`;&|<>()*?=~-][^\s'"$`;&|<>()*?=]*))( [^\n;&|<>]*)?$/
const INSTALLED = /(^|\/)(node_modules|\.?venv|target)\//

export function stepForScript(path: string): string {
  const explicit = path.includes('/') ? path : `./${path}`
  return /^[\w./-]+$/.test(explicit) ? explicit : `'${explicit.replaceAll("'", `'\\''`)}'`
}

/** For each step, the script that it calls. After a `cd`, nobody can tell which file a path means. */
export function scriptCalls(steps: string[]): (ScriptCall | null)[] {
  const firstMove = steps.findIndex((step) => /(^|[\s;&(])(cd|pushd)\s/.test(step))
  return steps.map((step, index) => {
    const [, shell, single, double, bare, args = ''] = CALL.exec(step) ?? []
    const path = single ?? double ?? bare
    if (!path || (firstMove >= 0 && index > firstMove)) return null
    if (posix.isAbsolute(path) || INSTALLED.test(path) || !(shell || path.includes('/'))) return null
    // With arguments it is a tool, as `bin/rails server` is, unless it is plainly a shell script.
    return !args || shell || path.endsWith('.sh') ? { shell, path, args } : null
  })
}

export async function readNamedScripts(root: string, content: SetupContent): Promise<Record<string, string>> {
  const scripts: Record<string, string> = {}
  for (const call of stepLists(content).flatMap(({ steps }) => scriptCalls(steps))) {
    if (!call) continue
    const file = posix.join(content.cwd, call.path)
    const path = realPath(join(root, file))
    const stats = isInside(realPath(root), path) && statSync(path, { throwIfNoEntry: false })
    if (!stats || !stats.isFile()) continue
    if (stats.size > MAX_STEP_BYTES && !file.endsWith('.sh')) continue
    const text = await readSetupText(root, file)
    // A compiled program has no text to approve.
    if (text === null || text.includes('\0')) continue
    if (Buffer.byteLength(text) > MAX_STEP_BYTES)
      throw invalidSetup(file, null, 'it is longer than the limit of 100,000 bytes')
    scripts[call.path] = text
  }
  return scripts
}
