import { createHash } from 'node:crypto'
import type { SetupView } from '../../shared/methods/setup.ts'
import { secretLists, stepLists, type Setup } from './setup.ts'

/** All that runs or sets variables, as the user sees it before approving. */
export function approvalOf(setup: Setup): SetupView['approval'] {
  const lists = stepLists(setup).map(({ label, steps }) => ({ label, text: steps.join('\n') }))
  const variables = Object.entries(setup.env).map(([name, value]) => `${name}=${value}`)
  return [
    { label: 'Commands start in', text: lists.length > 0 ? setup.cwd : '' },
    { label: 'Before every command', text: lists.length > 0 ? setup.prelude : '' },
    ...lists,
    ...Object.entries(setup.scripts).map(([path, text]) => ({ label: `Script ${path}`, text })),
    { label: 'Secrets, once you grant them', text: secretLists(setup).join('\n') },
    { label: 'Variables', text: variables.join('\n') },
  ].filter(({ text }) => text)
}

export function digestOf(setup: Setup): string {
  const { cwd, prelude, separateShells, scripts, env } = setup
  return createHash('sha256')
    .update(
      JSON.stringify([stepLists(setup), cwd, prelude, separateShells, scripts, env, secretLists(setup)]),
    )
    .digest('hex')
}
