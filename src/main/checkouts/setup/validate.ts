import type { z } from 'zod'
import { plainText } from '../../../shared/text.ts'
import type { KeyPath, SetupDocument } from './document.ts'
import { invalidSetup } from './setup-text.ts'

type Issue = z.core.$ZodIssue

const MAX_WARNINGS = 50
const KINDS: Record<string, string> = {
  string: 'text',
  array: 'a list',
  object: 'a set of keys and values',
  record: 'a set of keys and values',
  boolean: 'true or false',
  number: 'a number',
  int: 'a whole number',
}

const isWrongKind = (issue: Issue): boolean => issue.code === 'invalid_type' && issue.path.length === 0

/** Of a key's several forms, only the one that the user was writing has faults worth naming. */
function unfold(issue: Issue): Issue[] {
  const meant = issue.code === 'invalid_union' && issue.errors.find((form) => !form.some(isWrongKind))
  if (!meant) return [issue]
  return meant.flatMap((inner) => unfold({ ...inner, path: [...issue.path, ...inner.path] }))
}

function causeOf(issue: Issue): string {
  const expected = (wrong?: Issue): string[] =>
    wrong?.code === 'invalid_type' ? [KINDS[wrong.expected] ?? wrong.expected] : []
  if (issue.code === 'invalid_type') return `must be ${expected(issue).join()}`
  if (issue.code === 'invalid_value') return `must be ${issue.values.join(' or ')}`
  if (issue.code === 'invalid_key') return issue.issues[0]?.message ?? issue.message
  if (issue.code === 'invalid_union')
    return `must be ${issue.errors.flatMap(([first]) => expected(first)).join(' or ')}`
  return issue.message
}

function nameOf(path: KeyPath): string {
  const name = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`)).join('')
  return name ? `"${name.replace(/^\./, '')}"` : 'the file'
}

export function nearestLine(document: SetupDocument, path: KeyPath): number | null {
  return document.lineOf(path) ?? (path.length > 0 ? nearestLine(document, path.slice(0, -1)) : null)
}

/** Checks a document. A key that the schema lacks is a warning; any other fault throws `setup-invalid`. */
export function validate<Value>(
  document: SetupDocument,
  schema: z.ZodType<Value>,
): { value: Value; warnings: string[] } {
  const value: unknown = structuredClone(document.value ?? {})
  const unknown: KeyPath[] = []
  let result = schema.safeParse(value)
  while (!result.success) {
    for (const issue of result.error.issues.flatMap(unfold)) {
      const path = issue.path as KeyPath
      if (issue.code !== 'unrecognized_keys')
        throw invalidSetup(document.file, nearestLine(document, path), `${nameOf(path)} ${causeOf(issue)}`)
      const holder = path.reduce((inner, key) => Reflect.get(inner, key) as object, value as object)
      for (const key of issue.keys) {
        Reflect.deleteProperty(holder, key)
        if (key !== '$schema' && key !== '//') unknown.push([...path, key])
      }
    }
    result = schema.safeParse(value)
  }
  const warnings = unknown
    .slice(0, MAX_WARNINGS)
    .map((path) => plainText(`${document.file}: Spinney does not act on ${nameOf(path)}.`))
  return { value: result.data, warnings }
}
