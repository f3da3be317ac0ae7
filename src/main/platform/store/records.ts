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

/** The same few records are read again and again, and checking one costs more than reading it. */
const checked = new WeakMap<object, Set<string>>()
const REMEMBERED = { records: 1000, chars: 4000 }

export function encode<Value>({ upgrades = [] }: RecordFormat<Value>, value: NoInfer<Value>): string {
  return JSON.stringify(upgrades.length === 0 ? value : { ...value, $version: upgrades.length + 1 })
}

function upgraded({ upgrades = [] }: RecordFormat<unknown>, stored: unknown): unknown {
  if (!(stored instanceof Object) || Array.isArray(stored)) return stored
  const { $version = 1, ...record } = stored as Record<string, unknown>
  if (typeof $version !== 'number' || $version < 1 || $version > upgrades.length + 1)
    throw new Error(`It is of version ${String($version)}, which this Spinney does not know`)
  return upgrades.slice($version - 1).reduce((earlier, upgrade) => ({ ...upgrade(earlier) }), record)
}

function checkOnce(format: RecordFormat<unknown>, text: string, value: unknown): void {
  const good = checked.get(format) ?? new Set()
  if (good.has(text)) return
  format.schema.parse(value, { jitless: true })
  if (good.size >= REMEMBERED.records) good.clear()
  if (text.length <= REMEMBERED.chars) checked.set(format, good.add(text))
}

export function decode<Value>(
  format: RecordFormat<Value>,
  text: string,
): { value: Value } | { fault: string } {
  try {
    const value = upgraded(format, JSON.parse(text))
    checkOnce(format, text, value)
    return { value: value as Value }
  } catch (error) {
    return { fault: error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error) }
  }
}
