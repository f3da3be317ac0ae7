import { join } from 'node:path'
import { Checkout } from './repository.ts'
import { temporaryFolder } from './sandbox.ts'
import type { Spinney } from './spinney.ts'

/**
 * By job ("api implement"; "plan" and "check" for the whole group), what each run does: a shell command, or JSON
 * to hand in. Past its end a coder writes `<lane>.txt` and a reviewer approves.
 */
type Script = Record<string, (string | object | null)[]>

/** Fails while any file says "broken". */
export const CHECKS = { '.spinney/worktree.json': JSON.stringify({ checks: ['! grep -sH broken *.txt'] }) }

/** A shell command that waits until the test writes this file. */
export const until = (name: string) => `until [ -e "$SCRIPT/${name}" ]; do sleep 0.05; done`

export const planOf = (...tasks: [id: string, ...dependsOn: string[]][]) => ({
  plan: 'Small steps first.',
  tasks: tasks.map(([id, ...dependsOn]) => ({ id, title: `Build ${id}`, dependsOn })),
})

export async function registerLaneAgent({ call }: Spinney, script: Script, name = 'scripted') {
  const folder = new Checkout(temporaryFolder()).write({ 'script.json': JSON.stringify(script), runs: '' })
  await call('agents.register', {
    name,
    command: [process.execPath, join(import.meta.dirname, 'lane-agent.js'), folder.path, '{task}'],
  })
  const runs = (): { job: string; prompt: string }[] =>
    folder
      .read('runs')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line))
  return {
    promptsOf: (job: string) => runs().flatMap((run) => (run.job === job ? [run.prompt] : [])),
    release: (file: string) => folder.write({ [file]: '' }),
  }
}
