// The two kinds of Windows batch file that Spinney meets: npm's shims, and its own.

import { win32 } from 'node:path'

/** The program that one of npm's shims starts, from the shim's own folder; null for any other batch file. */
export function shimTarget(text: string): string | null {
  const last = /"([^"]+)"\s+%\*/.exec(text)?.[1] ?? ''
  // Those of npm and npx themselves name it in a variable.
  const variable = /^%(\w+)%$/.exec(last)?.[1]
  const path = variable ? new RegExp(`SET "${variable}=([^"]+)"`, 'i').exec(text)?.[1] : last
  return /^%~?dp0%?\\(.+)/.exec(path ?? '')?.[1] ?? null
}

interface BatchShim {
  text: string
  /** By name, the junctions that must lie beside it, each with the folder that it leads to. */
  junctions: Record<string, string>
}

/** cmd.exe reads a batch file in the console's code page, whichever that is, so only ASCII may be written into one. */
export function batchShim(name: string, argv: string[]): BatchShim {
  const junctions: Record<string, string> = {}
  const words = argv.map((path, index) => {
    if (/^[ -~]*$/.test(path)) return path.replaceAll('%', '%%')
    junctions[`.${name}-${index}`] = win32.dirname(path)
    return `%~dp0.${name}-${index}\\${win32.basename(path)}`
  })
  return { text: `@setlocal\r\n@set ELECTRON_RUN_AS_NODE=1\r\n@"${words.join('" "')}" %*\r\n`, junctions }
}
