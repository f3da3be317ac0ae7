// JSON that is stored in the database. A record with no `$version` is of version 1, as the first release wrote them.
import { z } from 'zod'
import { messageOf } from '../../../shared/errors.ts'

export interface RecordFormat<Value> {
  /** For a sentence: "an agent". */
  what: string
  /** Of the newest version. It only checks: what it does not name is kept too. */
  schema: z.ZodType<Value>
  /** The first makes version 2 of version 1, and so on. A released one never changes. */
  upgrades?: ((earlier: Record<string, unknown>) => object)[]
}

const Versioned = z.looseObject({ $version: z.number().int().min(1).default(1) })

export function encode<Value>({ upgrades = [] }: RecordFormat<Value>, value: NoInfer<Value>): string {
  return JSON.stringify(upgrades.length === 0 ? value : { ...value, $version: upgrades.length + 1 })
}

function upgraded({ upgrades = [] }: RecordFormat<unknown>, stored: unknown): unknown {
  const isVersioned = upgrades.length > 0 || (stored instanceof Object && '$version' in stored)
  if (!isVersioned) return stored
  const { $version, ...record } = Versioned.parse(stored)
  if ($version > upgrades.length + 1) throw new Error(`It is of version ${$version}, from a newer Spinney`)
  return upgrades.slice($version - 1).reduce((earlier, upgrade) => ({ ...upgrade(earlier) }), record)
}

export function decode<Value>(
  format: RecordFormat<Value>,
  text: string,
): { value: Value } | { fault: string } {
  try {
    const value = upgraded(format, JSON.parse(text))
    format.schema.parse(value)
    return { value: value as Value }
  } catch (error) {
    return { fault: error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error) }
  }
}
