import { createHash } from 'node:crypto'
import type { SetupView } from '../../../shared/methods/setup.ts'
import { describeDatabases, describeDotenv } from '../../../shared/setup-lines.ts'
import { secretLists, stepLists, type Setup } from './setup.ts'

/** All that runs or sets variables, as the user sees it before approving. */
export function approvalOf(setup: Setup): SetupView['approval'] {
  const lists = stepLists(setup).map(({ label, steps }) => ({ label, text: steps.join('\n') }))
  const variables = Object.entries(setup.env).map(([name, value]) => `${name}=${value}`)
  const scratchNote = setup.cleanupScratch
    ? 'Also for the scratch worktree of a landing, a deep check or a trial'
    : 'Only when a worktree is deleted'
  return [
    { label: 'Commands start in', text: lists.length > 0 ? setup.cwd : '' },
    { label: 'Before every command', text: lists.length > 0 ? setup.prelude : '' },
    ...lists,
    { label: 'The clean-up runs', text: setup.cleanup.length > 0 ? scratchNote : '' },
    ...Object.entries(setup.scripts).map(([path, text]) => ({ label: `Script ${path}`, text })),
    { label: 'Secrets, once you grant them', text: secretLists(setup).join('\n') },
    { label: 'Variables', text: variables.join('\n') },
    { label: 'Written into dotenv files', text: describeDotenv(setup) },
    { label: 'Databases that are copied', text: describeDatabases(setup) },
    { label: 'Compose file', text: setup.compose ?? '' },
  ].filter(({ text }) => text)
}

export function digestOf(setup: Setup): string {
  const { cwd, prelude, separateShells, scripts, env, dotenv, databases, compose } = setup
  const covered: unknown[] = [
    stepLists(setup),
    cwd,
    prelude,
    separateShells,
    scripts,
    env,
    secretLists(setup),
  ]
  // Digests are stored, so a setup that uses none of these keeps the one that it was approved with.
  if (Object.keys(dotenv).length > 0 || databases.length > 0 || compose)
    covered.push(dotenv, databases, compose)
  if (setup.dialect && setup.cleanupScratch && setup.cleanup.length > 0) covered.push('cleanupScratch')
  return createHash('sha256').update(JSON.stringify(covered)).digest('hex')
}
