// The members of a task go to the trash, and come back, one by one. A mark outlasts a crash in between, and the
// next host then brings all of them back, so that no task is left in halves.

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { newId, replaceFile } from '../../platform/system/index.ts'

const marksIn = (home: string): string => join(home, 'moving-together')

/** `folder` is the one that the members share; without one, nothing is marked. Returns what takes the mark away. */
export function markMoving(home: string, folder: string | undefined): () => void {
  if (!folder) return () => {}
  const mark = join(marksIn(home), newId())
  mkdirSync(marksIn(home), { recursive: true })
  replaceFile(mark, folder)
  return () => rmSync(mark, { force: true })
}

export function leftMoving(home: string): { folder: string; unmark: () => void }[] {
  return (existsSync(marksIn(home)) ? readdirSync(marksIn(home)) : []).map((name) => {
    const mark = join(marksIn(home), name)
    return { folder: readFileSync(mark, 'utf8'), unmark: () => rmSync(mark) }
  })
}
