import { win32 } from 'node:path'
import { windowsArguments } from '../../../shared/windows-words.ts'

/** Of the 32,767 in a Windows command line. The rest is for the briefing and the options. */
const MOST_CHARS = 16_000
/** npx starts its program through cmd.exe, which takes 8,191 characters, and only one line. */
const MOST_CHARS_THROUGH_NPX = 4000

/** Otherwise the agent is told of a file that holds it. */
export function fitsCommandLine(task: string, program: string, platform: string = process.platform): boolean {
  if (platform !== 'win32') return true
  const { length } = windowsArguments([task])
  if (win32.parse(program).name !== 'npx') return length <= MOST_CHARS
  return length <= MOST_CHARS_THROUGH_NPX && !task.includes('\n')
}
