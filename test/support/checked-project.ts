import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { startProject } from './project.ts'
import { createRepository } from './repository.ts'
import { temporaryFolder } from './sandbox.ts'

/** Shell text for a command that notes that it has started, and then waits until the test lets it end. */
export function createGate() {
  const folder = temporaryFolder()
  const [reached, opened] = [join(folder, 'reached'), join(folder, 'opened')]
  return {
    command: `echo $$ >> ${reached}; until [ -e ${opened} ]; do sleep 0.05; done`,
    arrivals: () => (existsSync(reached) ? readFileSync(reached, 'utf8').trim().split('\n').map(Number) : []),
    isReached: () => expect.poll(() => existsSync(reached)).toBe(true),
    open: () => writeFileSync(opened, ''),
  }
}

/** A trusted project whose first check counts the runs. */
export async function startChecked(checks: string[], files: Record<string, string> = {}, setup: object = {}) {
  const counter = join(temporaryFolder(), 'runs')
  writeFileSync(counter, '')
  const document = JSON.stringify({ checks: [`echo >> ${counter}`, ...checks], ...setup })
  const project = await startProject(
    createRepository({ 'a.txt': 'a\n', '.spinney/worktree.json': document, ...files }),
  )
  await project.trust()
  const listed = async (branch: string) =>
    (await project.spinney.json('list')).find((row) => row.branch === branch)
  return { ...project, listed, runs: () => readFileSync(counter, 'utf8').length }
}

export function isAlive(pid: number) {
  try {
    return !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
  } catch {
    return false
  }
}
