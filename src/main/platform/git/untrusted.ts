// Git takes the programs that it runs from the user's config, but a checkout's own files choose among them, and
// are often those very programs: a tracked hooks folder, a filter script. In a stranger's checkout all are off.
import { devNull } from 'node:os'

const ALWAYS = [`core.hooksPath=${devNull}`, 'core.fsmonitor=false', 'submodule.recurse=false']

/** For `git config --get-regexp`: the settings that name a program under a name of the user's own. */
export const PROGRAM_SETTINGS = String.raw`^(filter\..+\.(clean|smudge|process|required)|merge\..+\.driver|diff\..+\.textconv|hook\..+\.command)$`

function switchedOff(key: string): string {
  if (key.endsWith('.required')) return `${key}=false`
  if (key.endsWith('.driver')) return `${key}=git merge-file %A %O %B`
  if (key.endsWith('.textconv')) return `${key}=cat`
  return key.endsWith('.command') ? `${key}=true` : `${key}=`
}

/** Config under which Git runs no program of a checkout's choosing. `keys` are those that match `PROGRAM_SETTINGS`. */
export function withoutPrograms(keys: string[]): string[] {
  return [...ALWAYS, ...keys.map(switchedOff)]
}
