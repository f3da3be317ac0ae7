// What a schema finds wrong with a value, in words for people. Each cause is the end of a sentence whose subject the
// caller supplies, and so is every message that a schema brings along itself.
import type { z } from 'zod'
import { count, firstLine, listSome } from './text.ts'

export type Fault = z.core.$ZodIssue
type RawFault = z.core.$ZodRawIssue

const KINDS: Record<string, string> = {
  string: 'text',
  array: 'a list',
  object: 'a set of keys and values',
  record: 'a set of keys and values',
  boolean: 'true or false',
  number: 'a number',
  int: 'a whole number',
}
const either = new Intl.ListFormat('en-GB', { type: 'disjunction' })

const isWrongKind = (fault: Fault): boolean => fault.code === 'invalid_type' && fault.path.length === 0
const kindOf = (expected: string): string => KINDS[expected] ?? expected

function boundOf({ origin, inclusive }: RawFault, bound: number, side: 'least' | 'most'): string {
  if (origin === 'string' || origin === 'array') {
    if (side === 'least' && bound === 1) return 'must not be empty'
    const amount = origin === 'string' ? count(bound, 'character') : count(bound, 'entry', 'entries')
    return `must have at ${side} ${amount}`
  }
  if (Math.abs(bound) === Number.MAX_SAFE_INTEGER) return side === 'most' ? 'is too large' : 'is too small'
  const beyond = side === 'least' ? 'more than' : 'less than'
  return `must be ${inclusive === false ? beyond : `at ${side}`} ${bound.toLocaleString('en-US')}`
}

function causeOf(fault: RawFault): string {
  switch (fault.code) {
    case 'invalid_type':
      return fault.input === undefined ? 'is missing' : `must be ${kindOf(fault.expected)}`
    case 'too_small':
      return boundOf(fault, Number(fault.minimum), 'least')
    case 'too_big':
      return boundOf(fault, Number(fault.maximum), 'most')
    case 'invalid_value':
      return `must be ${either.format(fault.values.map(String))}`
    case 'invalid_key':
      return fault.issues[0]?.message ?? 'is not a valid name'
    case 'unrecognized_keys':
      return `cannot have ${listSome(fault.keys.map((key) => `“${firstLine(key, 40)}”`))}`
    case 'invalid_union': {
      const kinds = fault.errors.flatMap(([first]) =>
        first?.code === 'invalid_type' ? kindOf(first.expected) : [],
      )
      return kinds.length > 0 ? `must be ${either.format(new Set(kinds))}` : 'is not valid'
    }
    default:
      return 'is not valid'
  }
}

/** Of a value's several forms, only the one that the user was writing has faults worth naming. */
function unfold(fault: Fault): Fault[] {
  const meant = fault.code === 'invalid_union' && fault.errors.find((form) => !form.some(isWrongKind))
  if (!meant) return [fault]
  return meant.flatMap((inner) => unfold({ ...inner, path: [...fault.path, ...inner.path] }))
}

/** The value as the schema makes it, or what is wrong with it. */
export function examine<Value>(
  schema: z.ZodType<Value>,
  value: unknown,
): { value: Value; faults?: never } | { faults: Fault[] } {
  const result = schema.safeParse(value, { error: causeOf })
  return result.success ? { value: result.data } : { faults: result.error.issues.flatMap(unfold) }
}

/** As it is written in JSON or YAML: `tasks[1].title`. */
export function spelledPath(path: PropertyKey[]): string {
  return path
    .map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`))
    .join('')
    .replace(/^\./, '')
}
