import { expect, test } from 'vitest'
import type { z } from 'zod'
import { contract, type MethodName } from '../../shared/contract.ts'
import { examine } from '../../shared/faults.ts'
import { invalidInput } from './invalid-input.ts'

function refusal(method: MethodName, input: unknown, caller: 'user' | 'agent' = 'user'): string {
  const { faults } = examine(contract[method].input as z.ZodType, input)
  return faults ? invalidInput(faults, caller).message : ''
}

const key = { projectId: 'p', name: 'KEY', value: 'v' }
const plan = { worktreeId: 'w', tasks: [{ id: 'a', title: ' ', colour: 'red' }] }

test.each<[MethodName, object, string]>([
  ['groups.setBudget', { groupId: 'g', budget: 0 }, 'The token budget must be at least 1.'],
  ['groups.setBudget', { groupId: 'g', budget: 1e30 }, 'The token budget is too large.'],
  ['settings.update', { maxAgents: 1.5 }, 'The cap on working agents must be a whole number.'],
  ['settings.update', { checkMinutes: 0 }, 'The time limit for checks must be more than 0.'],
  ['settings.update', { theme: 'red' }, 'The theme must be system, dark or light.'],
  ['worktrees.update', { title: 'x' }, 'The worktree is missing.'],
  ['creation.create', { projectId: 'p', pr: true }, 'The pull request must be a number or text.'],
  [
    'groups.vary',
    { projectId: 'p', task: 't', agents: [{}] },
    'The list of agents must have at least 2 entries.',
  ],
  ['groups.submitPlan', plan, 'The title of task 1 must not be empty. Task 1 cannot have “colour”.'],
  [
    'secrets.set',
    { ...key, api: { origin: 'https://a.example', paths: ['/v1', 'v2'] } },
    'Path 2 must be a plain path that starts with /.',
  ],
])('%s with %j: %s', (method, input, message) => expect(refusal(method, input)).toBe(message))

test('an agent is told the names that it wrote', () =>
  expect(refusal('groups.submitPlan', plan, 'agent')).toMatch(/^`tasks\[0\]\.title` must not be empty\./))

test('no input of any method is refused in a validator’s words, or by its name in the code', () => {
  const wrong = [
    undefined,
    null,
    '',
    '\0',
    'x'.repeat(100_001),
    -1,
    0.5,
    1e30,
    true,
    [],
    [{}],
    [1],
    { A_B: 1 },
  ]
  const messages = Object.entries(contract).flatMap(([method, { input }]) =>
    Object.keys((input as z.ZodObject).shape).flatMap((name) => {
      const field = (input as z.ZodObject).pick({ [name]: true })
      return wrong.flatMap((value) =>
        (examine(field, { [name]: value }).faults ?? []).map(
          (fault) => `${invalidInput([fault], 'user').message} (${method.toLowerCase().replace('.', ' ')})`,
        ),
      )
    }),
  )
  expect(messages.length).toBeGreaterThan(1000)
  const jargon =
    /Invalid|expected|received|Too (big|small)|[<>]=|undefined|^\S+:|^[^“]*\b[a-z]+[A-Z][a-z]* (must|is)/
  expect(messages.filter((message) => jargon.test(message))).toEqual([])
})
