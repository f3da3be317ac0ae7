// Spinney's main job. Each step looks at the disk, a port or Git itself, and takes the host's word for nothing.

import { randomUUID } from 'node:crypto'
import { existsSync, readFileSync, realpathSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type { Call } from '../../shared/contract.ts'
import type { Worktree } from '../../shared/methods/worktrees.ts'
import { BASE, git, IGNORED_FILE } from './project.ts'

const SHELL_LIMIT_MS = 30_000

export interface Scene {
  call: Call
  project: { id: string; path: string }
  worktrees: [Worktree, Worktree]
}

function demand(holds: unknown, otherwise: string): asserts holds {
  if (!holds) throw new Error(otherwise)
}

const textOf = (...path: string[]): string =>
  existsSync(join(...path)) ? readFileSync(join(...path), 'utf8') : ''

async function copy({ worktrees }: Scene): Promise<string> {
  demand(
    worktrees.every(({ path }) => textOf(path, IGNORED_FILE) === 'copied'),
    'An ignored file was not copied.',
  )
  return 'Two new worktrees got the ignored files.'
}

async function setup({ worktrees }: Scene): Promise<string> {
  for (const { path, preparation } of worktrees)
    demand(
      textOf(path, 'setup.log').includes('yes'),
      preparation.error?.message ?? 'Its command did not run.',
    )
  return 'Its commands ran in each.'
}

async function terminal({ call, worktrees: [{ id: worktreeId, path }] }: Scene): Promise<string> {
  const { id: terminalId } = await call('terminals.open', { worktreeId })
  const ran = (): boolean => textOf(path, 'terminal.log').includes('yes')
  const giveUpAt = Date.now() + SHELL_LIMIT_MS
  // A shell that is still starting may drop what is typed.
  for (let look = 0; !ran() && Date.now() < giveUpAt; look++) {
    if (look % 50 === 0)
      await call('terminals.write', { terminalId, data: ' git config --file terminal.log typed.ran yes\r' })
    await delay(100)
  }
  await call('terminals.close', { terminalId })
  demand(
    ran(),
    'Your shell did not run a command that was typed into it. `spinney doctor` says if its profile is stuck.',
  )
  return 'Your shell ran a typed command in the worktree.'
}

async function ports({ call, worktrees }: Scene): Promise<string> {
  const ask = (port?: number): Promise<string | null> =>
    fetch(`http://127.0.0.1:${port}`, { signal: AbortSignal.timeout(5000) }).then(
      (answer) => answer.text(),
      () => null,
    )
  const apps = await Promise.all(
    worktrees.map(async ({ id }) => (await call('apps.start', { worktreeId: id }))[0]),
  )
  const answers = await Promise.all(apps.map((app) => ask(app?.port)))
  for (const { id } of worktrees) await call('apps.stop', { worktreeId: id })
  for (const [index, { path }] of worktrees.entries()) {
    const answer = answers[index]
    demand(answer && realpathSync.native(answer) === path, 'An app did not answer on its worktree’s port.')
    demand(apps[index]?.state === 'listening', 'An app was listening, and Spinney did not see that.')
    demand((await ask(apps[index]?.port)) === null, 'An app still answered after Stop.')
  }
  return 'The same app ran in both at once, and stopped.'
}

async function approving<Result>(call: Call, work: Promise<Result>): Promise<Result> {
  const ended = work.then(
    () => true,
    () => true,
  )
  while (!(await Promise.race([ended, delay(100, false)])))
    for (const { id, kind } of await call('inbox.list', {}))
      if (kind === 'secret') await call('inbox.answer', { id, choice: 'once' })
  return work
}

async function keychain({ call, project, worktrees: [{ id: worktreeId }] }: Scene): Promise<string> {
  // Longer than one entry of Windows' Credential Manager.
  const [name, value] = ['SELF_TEST', randomUUID().repeat(100)]
  await call('secrets.set', { name, projectId: project.id, value })
  try {
    await call('secrets.grant', { name, worktreeId })
    // It fails unless the variable has just this value.
    const command = ['git', `--config-env=a.b=${name}`, 'config', '--fixed-value', '--get', 'a.b', value]
    const { exitCode } = await approving(call, call('secrets.run', { worktreeId, names: [name], command }))
    demand(exitCode === 0, 'The secret came back changed.')
  } finally {
    for (const { id } of await call('secrets.list', {})) await call('secrets.delete', { id })
  }
  return 'A long secret was stored, given to a command and deleted.'
}

async function landing({ call, project, worktrees: [{ id: worktreeId, path }] }: Scene): Promise<string> {
  writeFileSync(join(path, 'work.txt'), 'landed')
  await call('landing.add', { worktreeIds: [worktreeId], commit: true, message: 'Work' })
  const { state, detail, passedAsLanded } = await call('landing.wait', { worktreeId })
  demand(state === 'landed' && passedAsLanded, detail)
  demand(git(project.path, 'show', `${BASE}:work.txt`) === 'landed', 'The base lacks the work.')
  return 'A change was committed, checked and merged.'
}

async function restore({ call, worktrees: [, { id: worktreeId, path }] }: Scene): Promise<string> {
  writeFileSync(join(path, 'draft.txt'), 'unsaved')
  const { id } = await call('cleanup.remove', { worktreeId, force: true })
  demand(!existsSync(path), 'The deleted worktree’s folder is still there.')
  const back = await call('trash.restore', { id })
  demand(textOf(back.path, 'draft.txt') === 'unsaved', 'An uncommitted file did not come back.')
  return 'A deleted worktree came back with its uncommitted file.'
}

/** Each resolves with what it saw. */
export const STEPS: Record<string, (scene: Scene) => Promise<string>> = {
  Copy: copy,
  Setup: setup,
  Terminal: terminal,
  Ports: ports,
  Keychain: keychain,
  Landing: landing,
  Restore: restore,
}
