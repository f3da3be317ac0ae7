import { win32 } from 'node:path'
import { SpinneyError } from '../shared/errors.ts'

/** Windows moves no folder that a shell is in. That must be said before the worktree's agents are closed. */
export function refuseRemovingFromInside(folders: string[], cwd: string, platform: string): void {
  const holdsCwd = (folder: string): boolean => !/^(\.\.($|\\)|\w:|\\)/.test(win32.relative(folder, cwd))
  if (platform === 'win32' && folders.some(holdsCwd))
    throw new SpinneyError(
      'worktree-in-use',
      'This terminal is inside the worktree, and Windows cannot move a folder that is in use.',
      'Run the command from another folder, or delete the worktree in the app.',
    )
}
