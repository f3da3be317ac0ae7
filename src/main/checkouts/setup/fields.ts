// The kinds of value that setup files hold, each cleaned and bounded in one place.
import { posix, win32 } from 'node:path'
import { z } from 'zod'

/** A step travels as one argument, and Linux allows 128 KiB for one. */
export const MAX_STEP_BYTES = 100_000
const MAX_ITEMS = 1000
/** They would let a command look harmless where it is shown for approval. */
const HIDDEN_CHARACTER = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u202a-\u202e\u2066-\u2069]/

export const Printable = z
  .string()
  .refine((text) => !HIDDEN_CHARACTER.test(text), 'must not contain control characters')
  .refine((text) => Buffer.byteLength(text) <= MAX_STEP_BYTES, 'is longer than the limit of 100,000 bytes')

export const Text = Printable.transform((text) => text.replace(/\r\n?/g, '\n').trim())

/** Blank items are dropped, and a list that holds only comments is empty. */
export function listOf<Item, Written>(
  item: z.ZodType<Item, Written>,
): z.ZodType<Item[], (Written | null)[] | null | undefined> {
  return z
    .array(item.nullable())
    .max(MAX_ITEMS, 'has more than the limit of 1,000 items')
    .nullish()
    .transform((items) => (items ?? []).filter((one): one is Item => one !== null && one !== ''))
}

/** One script, or a list of steps. */
export const Steps = z
  .union([Text.transform((text) => (text ? [text] : [])), listOf(Text)])
  .optional()
  .transform((steps) => steps ?? [])

function tidyPath(path: string): string {
  return path && posix.normalize(path.replaceAll('\\', '/')).replace(/(.)\/$/, '$1')
}

export function leavesRepository(path: string): boolean {
  return win32.isAbsolute(path) || /^(\.\.|~)(\/|$)|^[a-z]:/i.test(tidyPath(path))
}

export const InnerPath = Text.transform(tidyPath)
  .refine((path) => !leavesRepository(path), {
    error: ({ input }) => `leaves the repository (${String(input)})`,
  })
  .refine((path) => !/(^|\/)\.git(\/|$)/i.test(path), 'must not be inside .git')

export const IncludePath = InnerPath.refine((path) => path !== '.', 'must not be the whole repository')

export const Variables = z
  .record(
    z
      .string()
      .regex(/^[A-Za-z_]\w*$/, 'is not a variable name')
      .refine((name) => !name.startsWith('SPINNEY_'), 'is a name that Spinney sets itself'),
    z.union([Printable, z.number(), z.boolean()]).transform(String),
  )
  .nullish()
  .transform((variables) => variables ?? {})

/** The patterns of a text in gitignore syntax. */
export function patternsOf(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.replace(/^\s+|(?<![\\\s])\s+$/g, ''))
    .filter((line) => line && !line.startsWith('#'))
}

export const climbsOut = (pattern: string): boolean => /(^|\/)\.\.(\/|$)/.test(pattern)

export const Pattern = Text.refine((text) => !patternsOf(text).some(climbsOut), 'leaves the repository')
