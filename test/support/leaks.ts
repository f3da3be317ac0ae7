import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

/** Whether the bytes hold the value in a usual encoding. It shares no code with the masking that it checks. */
export function holds(content: Buffer | string, value: string) {
  const base64 = ['', 'x', 'xx'].flatMap((lead) =>
    (['base64', 'base64url'] as const).map((kind) =>
      Buffer.from(lead + value)
        .toString(kind)
        .slice(4, -4),
    ),
  )
  const hex = Buffer.from(value).toString('hex')
  const forms = [
    value,
    encodeURIComponent(value),
    JSON.stringify(value).slice(1, -1),
    hex,
    hex.toUpperCase(),
    ...base64,
  ]
  const text = Buffer.from(content)
    .toString('latin1')
    .replace(/\x1b\[[\d;]*\w|\\[rn]|[\r\n\0]/g, '')
  return forms.some((form) => text.includes(form))
}

export function filesHolding(folder: string, value: string) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => {
      try {
        return holds(readFileSync(path), value)
      } catch (error) {
        if ((error as { code?: string }).code === 'ENOENT') return false
        throw error
      }
    })
}
