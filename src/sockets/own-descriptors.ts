import { existsSync } from 'node:fs'

/**
 * An argv that first closes every descriptor above `last`. A child of Electron inherits dozens. It would pass them
 * on to every terminal, and hide from Chromium that its own helpers have ended, which can leave the window blank.
 */
export function withOwnDescriptors(program: string, args: string[], last: number = 2): [string, string[]] {
  // It takes bash: dash cannot close a descriptor above 9.
  if (!process.versions.electron || !existsSync('/bin/bash')) return [program, args]
  const script = `for f in /dev/fd/*; do n=\${f##*/}; [ "$n" -gt ${last} ] && eval "exec $n>&-"; done; exec "$@"`
  return ['/bin/bash', ['--norc', '-c', script, 'spinney', program, ...args]]
}
