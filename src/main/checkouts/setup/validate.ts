import type { z } from 'zod'
import { examine, spelledPath } from '../../../shared/faults.ts'
import { plainText } from '../../../shared/text.ts'
import type { KeyPath, SetupDocument } from './document.ts'
import { invalidSetup } from './setup-text.ts'

const MAX_WARNINGS = 50

function nameOf(path: KeyPath): string {
  return path.length > 0 ? `"${spelledPath(path)}"` : 'the file'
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
  let result = examine(schema, value)
  while (result.faults) {
    for (const issue of result.faults) {
      const path = issue.path as KeyPath
      if (issue.code !== 'unrecognized_keys')
        throw invalidSetup(document.file, nearestLine(document, path), `${nameOf(path)} ${issue.message}`)
      const holder = path.reduce((inner, key) => Reflect.get(inner, key) as object, value as object)
      for (const key of issue.keys) {
        Reflect.deleteProperty(holder, key)
        if (key !== '$schema' && key !== '//') unknown.push([...path, key])
      }
    }
    result = examine(schema, value)
  }
  const warnings = unknown
    .slice(0, MAX_WARNINGS)
    .map((path) => plainText(`${document.file}: Spinney does not act on ${nameOf(path)}.`))
  return { value: result.value, warnings }
}
